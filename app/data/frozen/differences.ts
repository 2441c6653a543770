/**
 * How data versions 1 and 2 differ from the present one. Their saved runs must get the same rows for ever, so nothing
 * in this folder changes. The other files here hold the guesses that only those versions make.
 */
export function differencesOf(version = Infinity) {
  const [first, second] = [version === 1, version <= 2];
  return {
    /** No preamble, merged cell, mark of Stata or SPSS, or header of numbered samples was recognised. */
    guessesLittle: first,
    /** Ids had to be the very same text, whatever `id-match` said. */
    exactIds: first,
    /** The stretches of a series with windows were shuffled. */
    shufflesSeries: first,
    /** Copies of a row could fall in different splits. */
    partsCopies: first,
    /** Missing cells were filled before the covariates were taken out. */
    fillsFirst: first,
    /** Comments, totals, annotations and long tables were known by their names. */
    guessesByName: second,
    /** An id or a name that looked like a number was one, an id had one column, and loose matching ran numbers together. */
    numericIds: second,
    /** Words were never features, and a code for missing held in every column. */
    plainCells: second,
    /** A covariate's level that training never saw counted as its first level. */
    unseenAsBase: second,
    /** A folder's pictures were grey, in 256 levels. Pixels were columns like any others, so constant ones were left out. */
    plainPictures: second,
  };
}

/** What two ids had to share to match loosely. */
export function earlierLooseKey(id: string): string {
  return id
    .toLowerCase()
    .replace(/(?<![\d.])0+(?=\d)/g, "")
    .replace(/[^\p{L}\p{N}]/gu, "");
}
