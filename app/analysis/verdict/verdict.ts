/** Whether what the methods found is more than chance, and whether they differ. */
import type { Gate } from "../../common/gate";
import type { Design } from "../../data/details";
import { sum } from "../../math/matrix";
import { STREAMS } from "../../math/streams";
import { METHOD_NAMES, type MethodName } from "../../methods/registry";
import type { ByMethod } from "../../run/run-state";
import { bootstrap } from "../../statistics/bootstrap";
import type { TestOptions } from "../../statistics/rank-test";
import type { RowKind, Scored } from "../held-out";
import { standsOut } from "./chance";
import { Arrangement, type Estimate, type Evidence } from "./evidence";
import { findStrays } from "./stray-rows";
import { type Finding, inWords } from "./verdict-words";
import type { WholeRefit } from "./whole-sample";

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
  heldOut?: Scored & { on: RowKind };
  /** For methods that are judged on the whole of a small sample. */
  refits?: ByMethod<(pass: TestOptions["pass"]) => Promise<WholeRefit>>;
}

export interface JudgeOptions {
  gate: Gate;
  onProgress?(share: number): void;
}

export async function judge(
  { method: chosen, seed, design, heldOut, refits = {} }: Case,
  { gate, onProgress }: JudgeOptions,
): Promise<Verdict> {
  const methods = METHOD_NAMES.filter((method) => heldOut?.components[method] ?? refits[method]);
  const stage = (place: number) => (share: number) => {
    onProgress?.((place + share) / (2 * methods.length));
    return gate.pass();
  };
  const keys = [STREAMS.resampling, seed, 0];
  const held = heldOut && new Arrangement(heldOut.samples, heldOut.on, design);
  const units = held?.units(Object.values(heldOut!.components));

  const findings: (Finding & { totals?: number[] })[] = [];
  for (const [index, method] of methods.entries()) {
    const [first, second] = [stage(2 * index), stage(2 * index + 1)];
    const pair = heldOut?.components[method];
    const heldDraws = pair && (await bootstrap(pair, units!, keys, first));
    const refit = await refits[method]?.(second);
    const rows = refit ? new Arrangement(refit.samples, "out-of-fold", design) : held!;
    const draws = refit
      ? await bootstrap(refit.components, rows.groups, keys, () => gate.pass())
      : heldDraws!;
    const judged = refit?.components ?? pair!;
    const result = await rows.test(judged, seed, refit ? () => gate.pass() : second);
    const { p, movable } = refit ?? result;
    const drawsOf = (j: number) => draws.map((draw) => draw[j]);
    const components = p.map((each, j) => ({ ...rows.estimate(drawsOf(j), 1), p: each }));
    const evidence = {
      method,
      components,
      total: rows.estimate(draws.map(sum)),
      chance: result.chance,
      aboveChance: components.filter(standsOut).length,
      rows: rows.samples.length,
      on: rows.on,
      test: refit ? `${refit.how}${rows.keeping}, ${refit.after}.` : rows.described,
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
