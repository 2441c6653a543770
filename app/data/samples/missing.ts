import { type Diagnostic, note } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { counted, formatCount } from "../../common/format";
import { mapPair, type Pair, VIEWS } from "../../common/pair";
import { mention, say } from "../../common/wording";
import { viewSource } from "../columns/roles";
import type { DataOptions } from "../options";
import type { Samples } from "./samples";

/** Unless told otherwise, pairs with a missing cell are dropped while that loses at most this share of them. */
const MOST_DROPPED = 0.1;

/** For each view, how many cells each pair lacks. */
export function blanksOf(samples: Samples): Pair<number[]> {
  return mapPair(VIEWS, (view) =>
    samples.batches.flatMap((batch) => {
      const [{ values, cols }, features] = [samples.table(view, batch), batch.roles.features[view]];
      return batch.rows[viewSource(batch.sources, view)].map((row) => {
        let count = 0;
        for (let j = 0; j < features.length; j++) if (Number.isNaN(values[row * cols + features[j]])) count++;
        return count;
      });
    }),
  );
}

/** Drops the pairs that cannot be used. Cells that are still missing are filled later, with `filling`. */
export function dropIncomplete(
  samples: Samples,
  choice: DataOptions["missing"],
  filling: string,
  diagnostics: Diagnostic[],
): Samples {
  const blanks = blanksOf(samples);
  const covariates = samples.batches[0].roles.covariates.map((_, index) =>
    samples.texts((roles) => roles.covariates[index]),
  );
  const usable = blanks[0].map(
    (_, pair) =>
      VIEWS.every((view) => blanks[view][pair] < samples.featureNames[view].length) &&
      covariates.every((cells) => cells[pair] !== undefined),
  );
  const holed = usable.flatMap((each, pair) => (each && blanks[0][pair] + blanks[1][pair] > 0 ? pair : []));
  const fill = choice === "mean" || (choice === "auto" && holed.length > MOST_DROPPED * samples.count);

  const unusable = usable.filter((each) => !each).length;
  if (unusable > 0 && (fill || !samples.table(0).utterances))
    diagnostics.push(
      note(
        "unusable-rows",
        { count: unusable },
        `${counted(unusable, "pair")} dropped, since a whole view or a covariate is missing.`,
      ),
    );
  if (samples.table(0).utterances && !fill) {
    const lost = holed.length + unusable;
    if (lost === samples.count)
      throw badInput(
        say`Every frame touches a mistracked pellet. If one was lost throughout, leave it out with ${mention("y-columns")}.`,
      );
    if (lost > 0)
      diagnostics.push(
        note(
          "incomplete-rows",
          { count: lost },
          `Dropped for touching a mistracked pellet: ${counted(lost, "frame")} of ${formatCount(samples.count)}.`,
        ),
      );
  } else if (holed.length > 0) {
    const cells = formatCount(holed.reduce((count, pair) => count + blanks[0][pair] + blanks[1][pair], 0));
    const pairs = `${formatCount(holed.length)} of ${formatCount(samples.count)} pairs`;
    diagnostics.push(
      note(
        fill ? "filled-cells" : "incomplete-rows",
        { count: holed.length },
        fill
          ? `${cells} missing cells are filled with ${filling}. Dropping them would lose ${pairs}.`
          : `${pairs} are dropped from both views for missing cells.`,
      ),
    );
  }
  if (!fill) for (const pair of holed) usable[pair] = false;
  return samples.where(usable);
}
