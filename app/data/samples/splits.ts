import { type Diagnostic, warning } from "../../common/diagnostics";
import { entryOf } from "../../common/entry";
import { badInput } from "../../common/errors";
import { counted, formatCount, listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import { mention, say } from "../../common/wording";
import { sum } from "../../math/matrix";
import { Random } from "../../math/random";
import { STREAMS } from "../../math/streams";
import { idKey } from "../columns/ids";
import { levelsOf } from "../columns/sample-columns";
import { idAt } from "../files/table";
import { type DataOptions, rotationOf } from "../options";
import { SPLITS, type SplitName } from "../views";
import type { Samples } from "./samples";
import { contextFor } from "./windows";

export interface SplitAssignment {
  /** The pairs in each split. */
  pairs: Record<SplitName, number[]>;
  /** A number for each pair, shared by the pairs that have to stay together. */
  groups: number[];
  /** For a few series on the same dates, which are then split by those: a number for each pair's date. */
  dates?: number[];
  /** The training rows before `train-rows` cuts them down. */
  available: number;
}

/** The correlation of fewer rows than this says nothing. */
const FEWEST_ROWS = 4;
const SPLIT_WORDS: [RegExp, SplitName][] = [
  [/^train(ing)?$/i, "train"],
  [/^(dev|development|val|valid|validation|tune)$/i, "dev"],
  [/^(test|testing|holdout)$/i, "test"],
];

export function splitNamed(word = ""): SplitName | undefined {
  return SPLIT_WORDS.find(([pattern]) => pattern.test(word))?.[1];
}

/** With fewer series than this, each is cut into blocks. With more, each stays whole in one split. */
const FEWEST_WHOLE_SERIES = 5;
/** The same for series whose dates are known and shared. Below it, too few would be held out to be re-paired whole. */
const FEWEST_WHOLE_DATED = 40;

interface Structure {
  /** Whether the rows are in time order. */
  time: boolean;
  asOneSeries: boolean;
  /** Sets of pairs that must stay together. */
  copies: number[][];
  /** Each pair's class, where the splits are to keep those in proportion. */
  classes?: ArrayLike<number>;
}

export function assignSplits(
  samples: Samples,
  options: DataOptions,
  { time, asOneSeries, copies, classes }: Structure,
  diagnostics: Diagnostic[],
): SplitAssignment {
  const [main, fixed] = samples.batches;
  const groups = groupsOf(samples, copies);
  const inMain = main.rows.x.length;
  if (main.roles.split && (fixed || options.split !== "auto"))
    throw badInput(
      say`${mention("split-column")} cannot be used together with ${fixed ? "test files" : "split"}.`,
    );
  const shares = options.split === "auto" ? usualShares(options.folds, Boolean(fixed)) : options.split;
  if (options.folds > 1 && (main.roles.split || shares[0] === 100))
    throw badInput(
      say`folds rotates the held-out rows, so it cannot be used with ${main.roles.split ? mention("split-column") : "split 100/0/0"}.`,
    );
  if (fixed && shares[2] > 0)
    throw badInput("With test files, the last share of split must be 0, as in 80/20/0.");

  const lists = grouped(Array(inMain).keys(), (pair) => groups[pair]);
  const oneSeries = time && (asOneSeries || main.stretches || lists.length === inMain);
  const fewSeries =
    time &&
    !oneSeries &&
    lists.length < FEWEST_WHOLE_SERIES &&
    contextFor(options, main.sources.x) === 1 &&
    !main.sources.x.utterances;
  const { times = [] } = main;
  const byDate = grouped(times.keys(), (pair) => times[pair]).sort(([a], [b]) => times[a] - times[b]);
  const sharesDates =
    byDate.length > 0 &&
    byDate.length <= 0.75 * inMain &&
    lists.length < FEWEST_WHOLE_DATED &&
    !fixed &&
    !main.roles.split;
  function shuffled(): number[][] {
    const all = samples.views.length > 2 && main.roles.id.x ? inOrderOfIds(lists, samples, options) : lists;
    return Array.from(
      new Random(STREAMS.splits, options.seed).permutation(all.length),
      (index) => all[index],
    );
  }
  function deal(): SplitAssignment["pairs"] {
    if (main.roles.split) return fromColumn(samples);
    if (sharesDates) return dealt([byDate], shares, options);
    if (oneSeries) return dealt([lists], shares, options);
    if (fewSeries) {
      const series = lists.map((list) => list.map((pair) => [pair]));
      return dealt(series, shares, options);
    }
    if (classes) return dealtInProportion(shuffled(), classes, shares, options);
    return dealt([shuffled()], shares, options);
  }
  const pairs = deal();
  for (let pair = inMain; pair < samples.count; pair++) pairs.test.push(pair);
  const available = pairs.train.length;
  pairs.train = pairs.train.slice(0, options["train-rows"]);

  SPLITS.forEach((split, index) => {
    const wanted =
      split === "train" ||
      pairs[split].length > 0 ||
      (!main.roles.split && shares[index] > 0) ||
      (split === "test" && fixed);
    if (!wanted || pairs[split].length >= FEWEST_ROWS) return;
    const { utterances } = samples.table(0);
    if (utterances && pairs[split].length === 0)
      throw badInput(
        `With ${counted(new Set(utterances).size, "utterance")}, none is left for the ${split} split: an utterance is never divided. Add more, or ${options.folds > 1 ? "use fewer folds" : "train on all of them with split 100/0/0"}.`,
      );
    const inGroups =
      new Set(groups).size < samples.count ? ` in ${formatCount(new Set(groups).size)} groups` : "";
    throw badInput(
      `The ${split} split would have ${pairs[split].length} of the ${formatCount(samples.count)} pairs${inGroups}, and needs at least ${FEWEST_ROWS}. ${options.folds > 1 ? "Use fewer folds." : "Give it more, or use every row for training with split 100/0/0."}`,
    );
  });
  const trained = new Set(pairs.train.map((pair) => groups[pair]));
  if (!fewSeries && !sharesDates && [...pairs.dev, ...pairs.test].some((pair) => trained.has(groups[pair]))) {
    diagnostics.push(
      warning(
        "groups-divided",
        {},
        "Some groups have rows both in training and held out, so the held-out scores may be too high.",
      ),
    );
  }
  return { pairs, groups, dates: sharesDates ? levelsOf(times) : undefined, available };
}

/** Rows come in the first view's order, and the split of several views must not depend on which is first. */
function inOrderOfIds(lists: number[][], samples: Samples, options: DataOptions): number[][] {
  const keys = samples.ids().map((id) => idKey(id, options["id-match"]));
  const byId = (a: number, b: number) => Number(keys[a] > keys[b]) - Number(keys[a] < keys[b]);
  return lists.map((list) => list.toSorted(byId)).sort(([a], [b]) => byId(a, b));
}

function usualShares(folds: number, hasTestFiles: boolean): number[] {
  const rotated = folds > 1 ? 100 / folds : 20;
  const [dev, test] = hasTestFiles ? [rotated, 0] : [Math.min(20, rotated), rotated];
  return [100 - dev - test, dev, test];
}

/** Pairs stay together if they share a group or a repeated id, or are copies, directly or through other pairs. */
function groupsOf(samples: Samples, copies: number[][]): number[] {
  const parent = [...Array(samples.count).keys()];
  function root(pair: number): number {
    while (parent[pair] !== pair) pair = parent[pair] = parent[parent[pair]];
    return pair;
  }
  for (const keys of [samples.texts(({ group }) => group, idAt), samples.batches[0].sharedIds ?? []]) {
    const firstWith = new Map<string, number>();
    keys.forEach((key, pair) => {
      if (key !== undefined) parent[root(pair)] = root(entryOf(firstWith, key, () => pair));
    });
  }
  for (const [first, ...others] of copies) for (const pair of others) parent[root(pair)] = root(first);
  return parent.map((_, pair) => root(pair));
}

/** Deals each sequence of groups into consecutive shares for train, dev and test. */
function dealt(sequences: number[][][], shares: number[], options: DataOptions): SplitAssignment["pairs"] {
  const pairs: SplitAssignment["pairs"] = { train: [], dev: [], test: [] };
  for (const lists of sequences) {
    const count = sum(lists.map(({ length }) => length));
    let placed = 0;
    for (const list of lists) {
      // A group goes to the split that its middle falls in.
      // The nudge keeps rounding from putting a group that lies on a boundary in two folds' test rows.
      const middle = 100 * (((placed + list.length / 2) / count + rotationOf(options) + 1e-12) % 1);
      const split = middle < shares[0] ? "train" : middle < shares[0] + shares[1] ? "dev" : "test";
      for (const pair of list) pairs[split].push(pair);
      placed += list.length;
    }
  }
  return pairs;
}

/** Each class is spread evenly along the sequence, so that any stretch of it has the classes in proportion. A group counts as its first row's. */
function dealtInProportion(
  lists: number[][],
  classes: ArrayLike<number>,
  shares: number[],
  options: DataOptions,
): SplitAssignment["pairs"] {
  const placed = grouped(lists, ([first]) => classes[first]).flatMap((same) =>
    same.map((list, rank) => ({ list, place: (rank + 0.5) / same.length })),
  );
  const pairs = dealt([placed.sort((a, b) => a.place - b.place).map(({ list }) => list)], shares, options);
  // The classes now take turns, which would fall in step with any later folds of the training rows.
  const trained = new Set(pairs.train);
  return { ...pairs, train: lists.flat().filter((pair) => trained.has(pair)) };
}

function fromColumn(samples: Samples): SplitAssignment["pairs"] {
  const pairs: SplitAssignment["pairs"] = { train: [], dev: [], test: [] };
  samples
    .texts(({ split }) => split)
    .forEach((word, pair) => {
      const split = splitNamed(word);
      if (!split)
        throw badInput(
          say`${mention("split-column")} holds ${listed([word ?? ""])} for pair ${pair + 1}. Each cell must be train, dev or test.`,
        );
      pairs[split].push(pair);
    });
  return pairs;
}
