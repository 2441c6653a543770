/** Whether what the methods found is more than chance, and whether they differ. */
import type { Gate } from "../../common/gate";
import type { Pair } from "../../common/pair";
import type { Design } from "../../data/details";
import { sum } from "../../math/matrix";
import { Random } from "../../math/random";
import { STREAMS } from "../../math/streams";
import { METHOD_NAMES, type MethodName, METHODS } from "../../methods/registry";
import type { ByMethod } from "../../run/run-state";
import { bootstrap } from "../../statistics/bootstrap";
import { missedOnHeldOut } from "../../statistics/power";
import type { TestOptions } from "../../statistics/rank-test";
import type { RowKind, Scored } from "../held-out";
import { standsOut } from "./chance";
import { Arrangement, type Estimate, type Evidence } from "./evidence";
import { findStrays } from "./stray-rows";
import { type Finding, inWords } from "./verdict-words";
import type { WholePlan } from "./whole-plan";
import type { ScoredWhole } from "./whole-sample";

export interface Verdict {
  /** These four are of the run's own method. */
  rows: number;
  groups: number;
  on: RowKind;
  test: string;
  methods: Evidence[];
  /** The total of `method`, less that of `than`, on the same resamples of the same held-out rows. */
  differences: (Estimate & { method: MethodName; than: MethodName })[];
  sentences: string[];
}

export interface Case {
  /** The run's own. */
  method: MethodName;
  seed: number;
  design?: Design;
  permutations: number;
  /** What the held-out components were learned from. */
  fitted: { rows: number; features: Pair<number> };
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
  { method: chosen, seed, permutations, design, fitted, heldOut, wholes = {} }: Case,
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

  const findings: (Finding & { totals?: number[] })[] = [];
  for (const [index, method] of methods.entries()) {
    const [pair, plan] = [heldOut?.components[method], wholes[method]];
    const heldDraws = pair && (await bootstrap(pair, units!, keys, stage(index, 0, 0.1)));
    const whole = await plan?.score(stage(index, 0.1, 0.2));
    const rows = whole ? new Arrangement(whole.samples, "out-of-fold", design) : held!;
    const [judged, unadjusted] = whole
      ? [whole.components, whole.unadjusted]
      : [pair!, heldOut!.unadjusted[method]];
    const draws = whole ? await bootstrap(judged, rows.groups, keys, stage(index, 0.2, 0.3)) : heldDraws!;
    const result = await rows.test(judged, unadjusted, seed, {
      permutations,
      pass: stage(index, 0.3, plan?.refits ? 0.35 : 1),
    });
    const refitTest = plan?.refits && (await METHODS[method].refitTest!.load());
    const refit = refitTest
      ? await refitTest(whole!.sample, new Random(STREAMS.resampling, seed, 3), {
          permutations,
          pass: stage(index, 0.35, 1),
        })
      : undefined;
    const { p, movable } = refit ?? result;
    const sizes = {
      tested: rows.independent / rows.widening ** 2,
      fitted: whole ? rows.samples.length : fitted.rows,
    };
    const drawsOf = (j: number) => draws.map((draw) => draw[j]);
    const components = p.map((each, j) => ({ ...rows.estimate(drawsOf(j), 1), p: each }));
    const evidence: Evidence = {
      method,
      components,
      total: rows.estimate(draws.map(sum)),
      chance: result.chance,
      aboveChance: components.filter(standsOut).length,
      rows: rows.samples.length,
      on: rows.on,
      test: `${refit ? `${refit.how}${rows.keeping}, ${refit.after}.` : rows.describe(permutations)}${rows.orders}`,
      adjustment: refit?.missable === undefined ? "step-down" : "stepwise",
      missable: refit?.missable ?? missedOnHeldOut(result.chance, sizes, fitted.features),
      foldsWouldHelp: rows.on === "test" && rows.independent < FEW_HELD_OUT && Boolean(design?.rotates),
    };
    const strays = findStrays(judged, rows.samples);
    findings.push({ evidence, rows, movable, strays, totals: heldDraws?.map(sum) });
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
    ...{ rows, groups: main.rows.groups.length, on, test },
    methods: findings.map(({ evidence }) => evidence),
    differences,
    sentences: inWords({ findings, main, differences }),
  };
}
