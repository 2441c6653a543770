/** The comments of data versions 1 and 2. This serves their saved runs, and never changes. */

/** Blanks Excel's "sep=;" line and comment lines, and takes the "# " off a header as NumPy and QIIME write it. */
export function withoutEarlierComments(text: string): string {
  return text.replace(/^sep=.(?=\n)/i, "").replace(/^\n*(#.*\n+)+/, (comments: string) => {
    const next = text.slice(text.indexOf(comments) + comments.length).split("\n", 1)[0];
    const separator = [/\t/, /;/, /,/].find((each) => each.test(next)) ?? /\s+/;
    const cellsOf = (line: string) => line.trim().split(separator);
    const namesNext = (words: string) =>
      cellsOf(words).length === cellsOf(next).length &&
      cellsOf(next).some((cell) => /^\s*[+-]?\.?\d/.test(cell));
    if (/^#(N\/A|[,;\t])/im.test(comments)) return comments;
    return comments.replace(/^# ?(.*)/gm, (whole, words, at) =>
      namesNext(words) && comments.slice(at + whole.length).trim() === "" ? words : "",
    );
  });
}

export function isEarlierComment([first]: string[], delimiter: string): boolean {
  return (delimiter === " " ? /^#$/ : /^# /).test(first);
}
