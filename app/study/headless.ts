/** Runs studies to their end with no page: for the command and for the library. It fits only the chosen method. */
import { ANALYSES } from "../analysis/analyses";
import { OutOfFold } from "../analysis/held-out";
import type { PlainAnswer } from "../analysis/verdict/answer";
import type { JudgeOptions, Verdict } from "../analysis/verdict/verdict";
import type { Backend } from "../backend/backend";
import { type Diagnostic, warning } from "../common/diagnostics";
import { badInput } from "../common/errors";
import { Gate } from "../common/gate";
import { byKey } from "../common/views";
import { shapeOf } from "../data/dataset";
import type { Features } from "../data/features";
import { Mnist } from "../data/mnist/mnist";
import { builtInOf } from "../data/sets/registry";
import { FILE_SETTINGS } from "../data/slots";
import type { Tables } from "../data/sources/table-reader";
import { Backends } from "../run/backends";
import { SIMPLEST, belowBaseline, isExpectedToLearn } from "../run/cautions";
import { type Choices, onlyChoices, withoutChoices } from "../run/choices";
import type { DataSummary } from "../run/data-summary";
import { featuresFor } from "../run/features-for";
import type { Host } from "../run/host";
import { checkRun, mostRowsFor } from "../run/preflight";
import { Preparer } from "../run/preparer";
import { Run } from "../run/run";
import { type Origin, type RunSpec, specFor } from "../run/run-spec";
import type { RunState } from "../run/run-state";
import type { Settings } from "../run/settings-table";
import type { SavedRun } from "../saving/saved-run";
import { featureLists } from "./feature-lists";
import { planFolds } from "./plans";
import { type RunResult, type StudyResult, overFolds, resultOf, withDoubts } from "./result";
import { type Finished, type Runner, runStudy } from "./run-study";
import { type Step, type Study, type StudyPlan, hasFolds, trialsOf } from "./study";

export interface HeadlessOptions {
  /** For a user's data. */
  source?: { origin: Origin; tables(settings: Settings): Promise<Tables> };
  /** Whether to judge the result against chance. Unless it is to be `alone`, the uses and the features are judged too. */
  verdict?: boolean | "alone";
  /** What the front end found in its own input. */
  diagnostics?: Diagnostic[];
  signal?: AbortSignal;
  onStep?(study: Study, step: Step, index: number): void;
  /** `sofar` gives the run as it stands, at any time. */
  onStart?(step: Step, backend: Backend, sofar: () => SavedRun): void;
  onProgress?(step: Step, state: RunState): void;
  /** For each run but the trials, before it is judged. */
  onRun?(run: SavedRun): void | Promise<void>;
  onOutcome?(study: Study): void;
  onJudging?(share: number): void;
  onRefitting?(share: number): void;
}

export type Planner = (spec: RunSpec, mostRows: number) => StudyPlan;

/** Without a `planner`, it does one run, or each of its folds. It leaves no thread or device open. */
export async function runHeadless(
  host: Host,
  choices: Choices,
  options: HeadlessOptions,
  planner?: Planner,
): Promise<StudyResult> {
  const runner = new HeadlessRunner(host, options, !planner);
  try {
    return await runner.carryOut(choices, planner ?? ((spec) => planFolds(spec)));
  } catch (error) {
    throw options.signal?.aborted ? options.signal.reason : error;
  } finally {
    await runner.close();
  }
}

class HeadlessRunner implements Runner {
  private readonly gate = new Gate();
  private readonly closed = new AbortController();
  private readonly mnist: Mnist;
  private readonly backends: Backends;
  private readonly preparer: Preparer | undefined;
  /** Under each step's place in the study. */
  private readonly results = new Map<number, RunResult>();
  private study!: Study;
  /** Those of the latest run, or of the last fold, which is the one that the page ends on. */
  private lists: Awaited<ReturnType<typeof featureLists>> | undefined;

  private answer: ((verdict: Verdict) => Promise<PlainAnswer | undefined>) | undefined;

  constructor(
    private readonly host: Host,
    private readonly options: HeadlessOptions,
    private readonly methodAlone: boolean,
  ) {
    this.mnist = new Mnist(host.openAsset);
    this.backends = new Backends(host);
    this.preparer = options.source && new Preparer(options.source.tables, this.gate);
    options.signal?.addEventListener("abort", () => this.gate.abort(), { signal: this.closed.signal });
  }

  async carryOut(choices: Choices, planner: Planner): Promise<StudyResult> {
    this.options.signal?.throwIfAborted();
    const summary = await this.summary(choices);
    const plan = planner(this.spec(choices, summary), mostRowsFor(choices, summary));
    const pool = this.options.verdict && hasFolds(plan) ? new OutOfFold(plan.folds.length) : undefined;
    this.study = { plan, outcomes: [], complete: false };
    const onChange = (study: Study) => {
      this.study = study;
      if (!study.complete) this.options.onOutcome?.(study);
    };
    const study = await runStudy(this.study, this, { ...this.judging, pool, onChange });

    if ("variations" in plan) {
      const runs = study.outcomes.map(({ label = "", changes, failure = "" }, index) => ({
        label,
        changes,
        ...(this.results.get(index) ?? { failure }),
      }));
      if (this.results.size === 0)
        throw badInput(`Every run failed. The first: ${study.outcomes[0].failure}`);
      return { runs };
    }
    const results = [...this.results].map(([index, result]) => {
      const { fold, changes } = study.outcomes[index];
      return plan.kind === "tuning" ? { ...result, best: changes, trials: trialsOf(study, fold) } : result;
    });
    return hasFolds(plan)
      ? {
          ...overFolds(results),
          answer: study.verdict && (await this.answer?.(study.verdict)),
          verdict: withDoubts(study.verdict, results[0]),
          ...this.lists?.(study.verdict),
        }
      : results[0];
  }

  async summary(choices: Choices): Promise<DataSummary | undefined> {
    return (await this.preparer?.rows(choices, { methodAlone: this.methodAlone }))?.summary;
  }

  async run(given: Choices, step: Step, index: number): Promise<Finished> {
    const { options, gate } = this;
    options.onStep?.(this.study, step, index);
    const choices = {
      ...withoutChoices(given, ["baselines"]),
      ...onlyChoices(this.study.plan.choices, ["baselines"]),
    };
    const prepared = await this.preparer?.rows(choices, { methodAlone: this.methodAlone });
    const spec = this.spec(choices, prepared?.summary);
    const settings: Settings = { ...spec.settings, baselines: "none" };
    checkRun(settings, spec.shape, this.host.memoryLimit);
    const data = prepared?.data ?? (await builtInOf(settings)!.load(settings, this.mnist));
    const features = featuresFor(step.role === "trial" ? { ...data, test: null } : data, settings);

    const backend = await this.backends.get(settings.backend);
    const run = new Run(settings, features, backend, { gate });
    const sofar = (): SavedRun => ({
      ...spec,
      settings,
      choices: { ...withoutChoices(choices, FILE_SETTINGS), dataset: settings.dataset },
      shape: shapeOf(data),
      preprocessors: features.preprocessors,
      fit: run.fit,
    });
    options.onStart?.(step, backend, sofar);
    try {
      while (!run.finished) {
        await gate.pass();
        await run.advance();
        options.onProgress?.(step, run.state);
      }
    } finally {
      run.dispose();
    }
    if (step.role === "run") {
      run.state.diagnostics.push(
        ...(options.diagnostics ?? []),
        ...(await this.cautions(sofar(), features, backend)),
      );
      this.results.set(index, await this.resultOf(sofar(), spec.settings, features));
    }
    return { run: sofar(), features: async () => features };
  }

  close(): Promise<void> {
    this.closed.abort();
    return this.backends.close();
  }

  private get judging(): JudgeOptions {
    return { gate: this.gate, onProgress: this.options.onJudging };
  }

  /** The page shows a baseline beside every training. Here one is fitted to a user's data only to warn by. */
  private async cautions(
    { settings, shape, userData, fit }: SavedRun,
    features: Features,
    backend: Backend,
  ): Promise<Diagnostic[]> {
    const tuned = this.study.plan.kind === "tuning" && shape.rows.test === 0;
    const cautions = tuned
      ? [
          warning(
            "tuned-on-dev",
            {},
            "The dev rows chose these settings, and there are no test rows, so the dev total is too hopeful.",
          ),
        ]
      : [];
    if (!userData || !isExpectedToLearn(settings) || shape.rows.dev + shape.rows.test === 0) return cautions;
    const baseline = new Run({ ...settings, method: SIMPLEST }, features, backend, { gate: this.gate });
    await baseline.advance();
    return [
      ...cautions,
      ...belowBaseline(settings.method, fit.state.scores[settings.method], baseline.state.scores[SIMPLEST]),
    ];
  }

  private spec(choices: Choices, summary?: DataSummary): RunSpec {
    return specFor(choices, summary && { summary, origin: this.options.source!.origin });
  }

  /** `settings` are those that were asked for, whatever they say of baselines. */
  private async resultOf(run: SavedRun, settings: Settings, features: Features): Promise<RunResult> {
    const fitted = { features, settings, fit: run.fit, ...this.judging, cache: new WeakMap() };
    const [coefficients, variance] = [
      await ANALYSES.coefficients(fitted),
      await ANALYSES.variance(fitted, settings.method),
    ];
    const result = {
      ...resultOf({ ...run, settings }),
      variance: byKey(features.keys, variance!.shares),
      ...(coefficients && { coefficients: byKey(features.keys, coefficients) }),
    };
    await this.options.onRun?.({ ...run, result });
    if (!this.options.verdict) return result;
    const folded = hasFolds(this.study.plan);
    const verdict = folded ? undefined : withDoubts(await ANALYSES.verdict(fitted), result);
    if (this.options.verdict === "alone") return { ...result, verdict };
    if (!folded || settings.fold === settings.folds)
      this.lists = await featureLists(fitted, this.options.onRefitting);
    this.answer = (found) => ANALYSES.answer(fitted, settings.method, result.diagnostics, found);
    return {
      ...result,
      answer: verdict && (await this.answer(verdict)),
      retrieval: await ANALYSES.retrieval(fitted, settings.method),
      classification: await ANALYSES.classification(fitted, settings.method),
      tracks: await ANALYSES.associations(fitted, settings.method),
      verdict,
      ...(!folded && this.lists?.(verdict)),
    };
  }
}
