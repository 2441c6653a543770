/** The sets of rows that are alike for a known reason, so that a test may re-pair rows only within them. */
import { listed } from "../../common/format";
import { othersThan } from "../../common/views";
import { type Column, columnName } from "../columns/roles";
import { bandsOf, isCategory, levelsOf } from "../columns/sample-columns";
import { blanksOf } from "./missing";
import type { Samples } from "./samples";

/** A column of measurements is cut into this many bands. */
const BANDS = 8;
/** A kernel or a network can tell roughly how much of a row was filled in, so these shares mark off strata. */
const MISSING_SHARES = [0, 0.1, 0.3];

export interface Strata {
  /** A number for each pair, as in statistics/re-pairing.ts. */
  strata: number[];
  blocks: number[];
  words: string[];
}

export function strataFor(samples: Samples, groups: number[], categorical: Column[]): Strata {
  const [main] = samples.batches;
  const variables = (main.roles.strata ?? categorical).map((column) => {
    const cells = samples.cells(column);
    const levels = new Set(cells);
    const banded = !isCategory(main, column, levels) && levels.size > samples.count / 4;
    return {
      words: `each ${banded ? "band" : "level"} of ${listed([columnName(main.sources, column)])}`,
      levels: banded ? bandsOf(cells.map(Number), BANDS) : levelsOf(cells),
    };
  });
  const incomplete = blanksOf(samples).map((counts, view) =>
    counts.map(
      (count) => MISSING_SHARES.filter((share) => count > share * samples.featureNames[view].length).length,
    ),
  );
  // Gaps in one view alone tell the others nothing.
  const telling = incomplete.filter((levels, view) =>
    othersThan(incomplete, view).some((other) => levels.some((level, pair) => level > 0 && other[pair] > 0)),
  );
  if (telling.length > 0)
    variables.push({
      words: "rows that are equally incomplete",
      levels: groups.map((_, pair) => telling.reduce((sofar, levels) => 4 * sofar + levels[pair], 0)),
    });
  const crossed = (some: typeof variables) =>
    some.reduce(
      (sofar, { levels }) => levelsOf(sofar.map((each, pair) => `${each} ${levels[pair]}`)),
      groups.map(() => 0),
    );
  // A group's number is that of one of its own pairs.
  const sameInGroups = variables.filter(({ levels }) =>
    groups.every((group, pair) => levels[pair] === levels[group]),
  );
  return {
    strata: crossed(variables),
    blocks: crossed(sameInGroups),
    words: variables.map(({ words }) => words),
  };
}
