/** The last step of preparing: the data set, with all that is known of how its rows hang together. */
import { inTwoViews, type ViewIndex, type Views } from "../common/views";
import { pickRows, sum } from "../math/matrix";
import { seasonsIn } from "./checks/probes";
import type { Profile } from "./checks/profile";
import type { Inspected } from "./checks/questions";
import { detailColumns } from "./columns/sample-columns";
import type { Dataset } from "./dataset";
import { rowsToRefit, type Design, type RowDetails } from "./details";
import { viewKeys } from "./named-views";
import type { DataOptions } from "./options";
import type { Outcome } from "./outcome";
import { withOutcomeView } from "./outcome-view";
import type { CovariateRemover } from "./preprocessing/covariates";
import type { Reduced } from "./preprocessing/reduction";
import type { ViewFeatures } from "./preprocessing/view-features";
import type { Batch } from "./samples/samples";
import type { SplitAssignment } from "./samples/splits";
import { strataFor } from "./samples/strata";
import { evenlySpaced, mapSplits, SPLITS, type BySplit, type SplitName } from "./views";

interface Described extends Inspected, Pick<SplitAssignment, "pairs" | "dates"> {
  /** The batch before any context windows. */
  main: Batch;
  asOneSeries: boolean;
  covariates: CovariateRemover;
  profiles: Views<Profile>;
  outcome?: Outcome & { values: Float64Array };
}

function designOf(
  described: Described,
  strata: string[],
  hasComponents: boolean,
  options: DataOptions,
): Design {
  const { samples, main, groups, dates, time, asOneSeries, covariates, profiles, featuresOf } = described;
  const hasTotals = profiles.map(
    ({ amounts }, view) => Boolean(amounts) && amounts !== "shares" && options.transform[view] !== "clr",
  );
  // Series on the same dates would seem to repeat, one after another.
  const inFirstSeries = dates ? groups.filter((group) => group === groups[0]).length : samples.count;
  const rotates = samples.batches.length === 1 && !main.roles.split;
  return {
    time,
    seasons: time && !main.sources.x.utterances ? seasonsIn(inFirstSeries, described.views, featuresOf) : [],
    grouped: new Set(groups).size < samples.count && !(time && (asOneSeries || samples.batches[0].stretches)),
    strata,
    columns: detailColumns(samples, time),
    totals: inTwoViews(hasTotals, Boolean)
      ? hasTotals.map((has, view) => (has ? samples.rowSums(view, (value) => value || 0) : undefined))
      : undefined,
    terms: covariates.design,
    dates,
    rotates,
    whole:
      rotates && !time && !described.outcome
        ? { splitsDiffer: options["top-features"].some(Boolean) || hasComponents }
        : undefined,
  };
}

export function datasetOf(
  described: Described,
  features: Views<ViewFeatures>,
  rotated: Views<Reduced>,
  options: DataOptions,
): Dataset {
  const { samples, main, pairs, groups, categorical, outcome } = described;
  const { strata, blocks, words } = strataFor(samples, groups, categorical);
  const hasComponents = rotated.some(({ retained }) => retained);
  const present: BySplit<SplitName> = {
    train: "train",
    dev: pairs.dev.length > 0 ? "dev" : null,
    test: pairs.test.length > 0 ? "test" : null,
  };
  const bySplit = <T>(of: (split: SplitName, view: ViewIndex) => T) =>
    mapSplits(present, (split) => samples.views.map((view) => of(split, view)));
  const [ids, labels] = [samples.ids(), main.roles.label && samples.texts(({ label }) => label)];
  function rowsOf(split: SplitName): RowDetails {
    const ofSplit = <T>(values: T[]) => pairs[split].map((pair) => values[pair]);
    return {
      keys: pairs[split],
      ids: ofSplit(ids),
      labels: labels && ofSplit(labels),
      groups: ofSplit(groups),
      ...(words.length > 0 && { strata: ofSplit(strata), blocks: ofSplit(blocks) }),
    };
  }
  const total = sum(SPLITS.map((split) => pairs[split].length));
  const share = rowsToRefit(total, sum(features.map(({ names }) => names.length))) / total;
  function unreduced(split: SplitName, view: ViewIndex) {
    const given = features[view].views[split];
    return isPartial(view)
      ? pickRows(given, evenlySpaced(given.rows, Math.ceil(share * given.rows)))
      : undefined;
  }
  const isPartial = (view: ViewIndex) => rotated[view].retained && !features[view].details.picture?.isWhole;
  const data: Dataset = {
    ...bySplit((split, view) => rotated[view].views[split]),
    details: {
      views: rotated.map(({ basis, retained }, view) => ({ ...features[view].details, basis, retained })),
      whole: rotated.some(({ basis }, view) => basis && !isPartial(view))
        ? bySplit((split, view) => (isPartial(view) ? rotated : features)[view].views[split])
        : undefined,
      unreduced: hasComponents ? bySplit(unreduced) : undefined,
      names: samples.viewNames,
      keys: samples.views.length > 1 ? samples.viewKeys : viewKeys(options),
      rows: mapSplits(present, rowsOf),
      fixedTest: samples.batches.length > 1,
      design: designOf(described, words, hasComponents, options),
      outcome: outcome && {
        ...outcome,
        isView: false,
        values: mapSplits(present, (split) =>
          Float64Array.from(pairs[split], (pair) => outcome.values[pair]),
        ),
      },
    },
  };
  return samples.views.length > 1 ? data : withOutcomeView(data);
}
