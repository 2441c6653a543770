import { type Diagnostic, note } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { counted, formatCount } from "../../common/format";
import { type ViewIndex, type Views, bothViews } from "../../common/views";
import { mention, say } from "../../common/wording";
import { sum } from "../../math/matrix";
import type { DataOptions } from "../options";
import type { Samples } from "./samples";

/** Unless told otherwise, pairs with a missing cell are dropped while that loses at most this share of them. */
const MOST_DROPPED = 0.1;

/** For each view, how many cells each pair lacks. */
export function blanksOf(samples: Samples): Views<number[]> {
  return samples.views.map((view) => samples.rowSums(view, (value) => Number(Number.isNaN(value))));
}

/** Drops the pairs that cannot be used. Cells that are still missing are filled later, with `filling`. */
export function dropIncomplete(
  samples: Samples,
  choices: DataOptions["missing"],
  filling: string,
  diagnostics: Diagnostic[],
): Samples {
  const blanks = blanksOf(samples).map((counts, view) => {
    const count = sum(counts);
    if (choices[view] === "zero" && count > 0)
      diagnostics.push(
        note(
          "zero-cells",
          { view: samples.viewKeys[view], count },
          `${samples.title(view)}: 0 stands in for ${counted(count, "missing cell")}.`,
        ),
      );
    return choices[view] === "zero" ? counts.fill(0) : counts;
  });
  const covariates = samples.batches[0].roles.covariates.map((_, index) =>
    samples.texts((roles) => roles.covariates[index]),
  );
  const usable = blanks[0].map(
    (_, pair) =>
      samples.views.every((view) => blanks[view][pair] < samples.featureNames[view].length) &&
      covariates.every((cells) => cells[pair] !== undefined),
  );
  const holedIn = (views: readonly ViewIndex[]) =>
    usable.flatMap((each, pair) => (each && views.some((view) => blanks[view][pair] > 0) ? pair : []));
  const many =
    holedIn(samples.views.filter((view) => choices[view] === "auto")).length > MOST_DROPPED * samples.count;
  const filled = samples.views.filter(
    (view) => choices[view] === "mean" || (choices[view] === "auto" && many),
  );
  const unusable = usable.filter((each) => !each).length;
  const dropped = holedIn(samples.views.filter((view) => !filled.includes(view)));
  for (const pair of dropped) usable[pair] = false;
  const [holed, ofAll] = [holedIn(filled), `of ${formatCount(samples.count)}`];
  const tell = (code: string, count: number, wording: string) =>
    count > 0 && diagnostics.push(note(code, { count }, wording));

  if (samples.table(0).utterances && filled.length === 0) {
    const lost = dropped.length + unusable;
    if (lost === samples.count)
      throw badInput(
        say`Every frame touches a mistracked pellet. If one was lost throughout, leave it out with ${mention("y-columns")}.`,
      );
    tell(
      "incomplete-rows",
      lost,
      `Dropped for touching a mistracked pellet: ${counted(lost, "frame")} ${ofAll}.`,
    );
    return samples.where(usable);
  }
  tell(
    "unusable-rows",
    unusable,
    `${counted(unusable, "pair")} dropped, since a whole view or a covariate is missing.`,
  );
  tell(
    "incomplete-rows",
    dropped.length,
    `${formatCount(dropped.length)} ${ofAll} pairs are dropped from ${bothViews(blanks.length, "every view")} for missing cells.`,
  );
  const cells = formatCount(sum(holed.map((pair) => sum(blanks.map((counts) => counts[pair])))));
  tell(
    "filled-cells",
    holed.length,
    `${cells} missing cells are filled with ${filling}. Dropping them would lose ${formatCount(holed.length)} ${ofAll} pairs.`,
  );
  return samples.where(usable);
}
