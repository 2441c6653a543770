/** Whether what the methods found is more than chance, and whether they differ. */
import type { Gate } from "../../common/gate";
import { eachPair, mapInTurn, pairsOf, type Views } from "../../common/views";
import type { Design } from "../../data/details";
import { sum, type Matrix } from "../../math/matrix";
import { Random } from "../../math/random";
import { meanOfLists } from "../../math/statistics";
import { STREAMS } from "../../math/streams";
import type { Refit, RefitTest, WholeSample } from "../../methods/fitting";
import { METHOD_NAMES, METHODS, type MethodName } from "../../methods/registry";
import type { ByMethod } from "../../run/run-state";
import { bootstrap } from "../../statistics/bootstrap";
import { missedOnHeldOut } from "../../statistics/power";
import type { TestOptions } from "../../statistics/rank-test";
import type { RowKind, Scored } from "../held-out";
import { assessOutcome, type OutcomeAssessment } from "../prediction/assessment";
import { standsOut } from "./chance";
import { Arrangement, type Estimate, type Evidence, type PairEvidence } from "./evidence";
import { findStrays } from "./stray-rows";
import { inWords, type Finding } from "./verdict-words";
import { permutationsForPairs, type WholePlan } from "./whole-plan";
import type { ScoredWhole } from "./whole-sample";

export type MethodEvidence = Evidence & { prediction?: OutcomeAssessment };

export interface Verdict {
  /** These five are of the run's own method. */
  rows: number;
  groups: number;
  on: RowKind;
  test: string;
  /** A study that an earlier release stored has none. */
  pairs?: PairEvidence[];
  methods: MethodEvidence[];
  /** The total of `method`, less that of `than`, on the same resamples of the same held-out rows. */
  differences: (Estimate & { method: MethodName; than: MethodName })[];
  sentences: string[];
}

export interface Case {
  /** The run's own. */
  method: MethodName;
  /** What the JSON calls the views, and what prose does. */
  keys: Views<string>;
  names: Views<string>;
  seed: number;
  design?: Design;
  permutations: number;
  /** What the held-out components were learned from. */
  fitted: { rows: number; features: Views<number> };
  heldOut?: Scored & { on: RowKind };
  /** For methods that are judged on every row. */
  wholes?: ByMethod<WholePlan & { score(pass: TestOptions["pass"]): Promise<ScoredWhole> }>;
}

export interface JudgeOptions {
  gate: Gate;
  onProgress?(share: number): void;
}

/** A test on fewer independent rows than this finds only strong links. */
const FEW_HELD_OUT = 100;

export async function judge(
  { method: chosen, keys: viewKeys, names, seed, permutations, design, fitted, heldOut, wholes = {} }: Case,
  { gate, onProgress }: JudgeOptions,
): Promise<Verdict> {
  const methods = METHOD_NAMES.filter((method) => heldOut?.components[method] ?? wholes[method]);
  /** A pass for the part of a method's work that lies between these shares of it. */
  const stage = (index: number, from: number, to: number) => (share: number) => {
    onProgress?.((index + from + share * (to - from)) / methods.length);
    return gate.pass();
  };
  const keys = [STREAMS.resampling, seed, 0];
  const held = heldOut && new Arrangement(heldOut.samples, heldOut.on, design);
  const units = held?.units(Object.values(heldOut!.components));

  const findings: (Finding & { totals?: number[]; pairs: PairEvidence[] })[] = [];
  for (const [index, method] of methods.entries()) {
    const [components, plan] = [heldOut?.components[method], wholes[method]];
    const heldDraws = components && (await resampled(components, units!, keys, stage(index, 0, 0.1)));
    const whole = await plan?.score(stage(index, 0.1, 0.2));
    const rows = whole ? new Arrangement(whole.samples, "out-of-fold", design) : held!;
    const [judged, unadjusted] = whole
      ? [whole.components, whole.unadjusted]
      : [components!, heldOut!.unadjusted[method]];
    const draws = whole ? await resampled(judged, rows.groups, keys, stage(index, 0.2, 0.3)) : heldDraws!;
    const result = await rows.test(judged, unadjusted, seed, {
      permutations,
      pass: stage(index, 0.3, plan?.refits ? 0.35 : 1),
    });
    const refits = plan?.refits
      ? await refitPairs(await METHODS[method].refitTest!.load(), whole!.sample, seed, {
          permutations,
          pass: stage(index, 0.35, 1),
        })
      : undefined;
    const [refit, k] = [refits?.[0], judged[0].cols];
    const sizes = {
      tested: rows.independent / rows.widening ** 2,
      fitted: whole ? rows.samples.length : fitted.rows,
    };
    const estimates = (resamples: number[][]) =>
      resamples[0].map((_, j) =>
        rows.estimate(
          resamples.map((draw) => draw[j]),
          1,
        ),
      );
    const pairs = eachPair(viewKeys).map((views, pair): PairEvidence => {
      const ofPair = result.p.slice(pair * k, (pair + 1) * k);
      const p = !refits ? ofPair : viewKeys.length > 2 ? eitherTest(refits[pair], ofPair) : refits[pair].p;
      const aboveChance = p.filter((each) => standsOut({ p: each })).length;
      const alone = viewKeys.length > 2 && standsOut({ p: refits?.[pair].strongest ?? 1 });
      return {
        views,
        correlations: estimates(draws.byPair[pair]),
        p,
        aboveChance,
        linked: aboveChance > 0 || alone,
      };
    });
    const tested = estimates(draws.means).map((each, j) => ({
      ...each,
      p: Math.min(...pairs.map(({ p }) => p[j])),
    }));
    const missable = eachPair(fitted.features).map(
      (features, pair) => refits?.[pair].missable ?? missedOnHeldOut(result.chance, sizes, features),
    );
    const testing = { rows, seed, permutations, pass: stage(index, 1, 1) };
    const prediction = heldOut?.guesses && (await assessOutcome(heldOut.guesses, method, viewKeys, testing));
    const evidence: MethodEvidence = {
      method,
      ...(prediction && { prediction }),
      components: tested,
      ...(pairs.length > 1 && { pairs, pairsApart: Boolean(refits) }),
      total: rows.estimate(draws.means.map(sum)),
      chance: result.chance,
      aboveChance: tested.filter(standsOut).length,
      rows: rows.samples.length,
      on: rows.on,
      test: `${refit ? `${refit.how}${rows.keeping}, ${refit.after}.` : rows.describe(permutations)}${rows.orders}`,
      adjustment: refit?.missable === undefined ? "step-down" : "stepwise",
      missable: Math.max(...missable),
      foldsWouldHelp: rows.on === "test" && rows.independent < FEW_HELD_OUT && Boolean(design?.rotates),
    };
    const strays = findStrays(judged, rows.samples);
    findings.push({
      evidence,
      pairs,
      rows,
      movable: (refit ?? result).movable,
      strays,
      totals: heldDraws?.means.map(sum),
    });
  }

  const differences = findings.flatMap(({ evidence: { method }, totals }, i) =>
    findings
      .slice(0, i)
      .flatMap(({ evidence, totals: others }) =>
        totals && others
          ? { method, than: evidence.method, ...held!.estimate(totals.map((total, r) => total - others[r])) }
          : [],
      ),
  );
  const main = findings.find(({ evidence }) => evidence.method === chosen) ?? findings[findings.length - 1];
  const { rows, on, test } = main.evidence;
  return {
    ...{ rows, groups: main.rows.groups.length, on, test, pairs: main.pairs },
    methods: findings.map(({ evidence }) => evidence),
    differences,
    sentences: inWords({ findings, main, differences, names }),
  };
}

/** Each component's correlation as observed, and then in each resample. Every pair of views gets the same resamples. */
async function resampled(
  components: Views<Matrix>,
  units: number[][],
  keys: number[],
  pass: TestOptions["pass"],
) {
  const pairs = eachPair(components);
  const byPair = await mapInTurn(pairs, (pair, place) =>
    bootstrap(pair, units, keys, (share) => pass((place + share) / pairs.length)),
  );
  return { byPair, means: byPair[0].map((_, draw) => meanOfLists(byPair.map((draws) => draws[draw]))) };
}

/** Re-pairing every view at once would show only that something is linked, so each pair is refitted by itself. */
function refitPairs(test: RefitTest, sample: WholeSample, seed: number, { permutations, pass }: TestOptions) {
  const pairs = pairsOf(sample.views.length);
  return mapInTurn(pairs, (views, place) =>
    test(sample, { views, pairs: pairs.length }, new Random(STREAMS.resampling, seed, 3 + place), {
      permutations: permutationsForPairs(permutations, pairs.length),
      pass: (share) => pass((place + share) / pairs.length),
    }),
  );
}

/**
 * Two views alone can have other components than they have among several. So once their refit has shown them to be
 * linked, a component also counts if it stands out on the rows that the joint fit had not seen.
 */
function eitherTest({ p, strongest }: Refit, outOfFold: number[]): number[] {
  return p.map((each, j) => Math.min(each, Math.max(strongest, outOfFold[j])));
}
