/** Runs studies to their end with no page: for the command and for the library. It fits only the chosen method. */
import { ANALYSES } from "../analysis/analyses";
import type { FittedRun } from "../analysis/fitted-run";
import { OutOfFold } from "../analysis/out-of-fold";
import { aboveChance } from "../analysis/verdict/chance";
import type { JudgeOptions, Verdict } from "../analysis/verdict/verdict";
import type { Backend } from "../backend/backend";
import { warning, type Diagnostic } from "../common/diagnostics";
import { badInput } from "../common/errors";
import { Gate } from "../common/gate";
import { byKey } from "../common/views";
import { measuredOf, shapeOf } from "../data/dataset";
import type { Features } from "../data/features";
import { Mnist } from "../data/mnist/mnist";
import { builtInOf } from "../data/sets/registry";
import { FILE_SETTINGS } from "../data/slots";
import type { Tables } from "../data/sources/table-reader";
import { Backends } from "../run/backends";
import { belowBaseline, isExpectedToLearn, SIMPLEST } from "../run/cautions";
import { formatSettings, onlyChoices, withoutChoices, type Choices } from "../run/choices";
import type { CrossValidation } from "../run/cross-validation";
import type { DataSummary } from "../run/data-summary";
import { featuresFor } from "../run/features-for";
import type { Host } from "../run/host";
import { backendFor, checkRun, mostRowsFor } from "../run/preflight";
import { Preparer } from "../run/preparer";
import { Run } from "../run/run";
import { specFor, type Origin, type RunSpec } from "../run/run-spec";
import type { RunState } from "../run/run-state";
import type { Settings } from "../run/settings-table";
import { ofOtherMethods } from "../run/validate";
import type { SavedRun } from "../saving/saved-run";
import { featureLists, signatureOf } from "./feature-lists";
import { planFolds, withFinalFit } from "./plans";
import { overFolds, resultOf, withDoubts, type RunResult, type StudyResult } from "./result";
import { runStudy, type Finished, type Runner } from "./run-study";
import { hasFolds, trialsOf, type Step, type Study, type StudyPlan } from "./study";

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
  /** For each run but the trials, before it is judged. The `final` run of some folds comes with their result. */
  onRun?(run: SavedRun, step: Step): void | Promise<void>;
  /** Takes the run that the study ends with. Folds then end with one on every row. */
  onModel?(run: SavedRun, fitted: FittedRun): void;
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
  /** Before a plan pins the method. */
  private given: Choices = {};
  private study!: Study;
  private pool: OutOfFold | undefined;
  private latest: { run: SavedRun; fitted: FittedRun } | undefined;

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
    this.given = choices;
    const summary = await this.summary(choices);
    const { verdict, onModel, source } = this.options;
    const planned = planner(this.spec(choices, summary), mostRowsFor(choices, summary));
    const plan = onModel || (source && verdict === true) ? withFinalFit(planned) : planned;
    const unjudged = !verdict && !summary?.shape.outcome;
    const pool = (this.pool =
      hasFolds(plan) && (!unjudged || onModel) ? new OutOfFold(plan.folds.length) : undefined);
    this.study = { plan, outcomes: [], complete: false };
    const onChange = (study: Study) => {
      this.study = study;
      if (!study.complete) this.options.onOutcome?.(study);
    };
    const study = await runStudy(this.study, this, { ...this.judging, pool, unjudged, onChange });

    if ("variations" in plan) {
      const runs = study.outcomes.map(({ label = "", changes, uses, failure = "" }, index) => ({
        label,
        changes,
        uses,
        ...(this.results.get(index) ?? { failure }),
      }));
      if (this.results.size === 0)
        throw badInput(`Every run failed. The first: ${study.outcomes[0].failure}`);
      return { runs };
    }
    const [{ run, fitted }, results] = [this.latest!, this.tunedResults()];
    onModel?.(run, fitted);
    if (!hasFolds(plan)) return results[0];
    const result = overFolds(results);
    const final = plan.endsWithFit
      ? {
          final: { settings: formatSettings(run.settings), rows: resultOf(run).rows },
          signature: await signatureOf(fitted),
        }
      : {};
    return {
      ...result,
      ...final,
      ...(await this.judged({ ...fitted, folds: pool }, study.verdict, results[0])),
    };
  }

  private tunedResults(): RunResult[] {
    return [...this.results].map(([index, result]) => {
      const { fold, changes } = this.study.outcomes[index];
      return this.study.plan.kind === "tuning"
        ? { ...result, best: changes, trials: trialsOf(this.study, fold) }
        : result;
    });
  }

  async summary(choices: Choices): Promise<DataSummary | undefined> {
    return (await this.preparer?.rows(choices, { methodAlone: this.methodAlone }))?.summary;
  }

  async run(given: Choices, step: Step, index: number, crossValidation?: CrossValidation): Promise<Finished> {
    const { options, gate } = this;
    options.onStep?.(this.study, step, index);
    const choices = {
      ...withoutChoices(given, ["baselines"]),
      ...onlyChoices(this.study.plan.choices, ["baselines"]),
    };
    const prepared = await this.preparer?.rows(choices, { methodAlone: this.methodAlone });
    const spec = this.spec(choices, prepared?.summary, crossValidation);
    const settings: Settings = { ...spec.settings, baselines: "none" };
    checkRun(settings, spec.shape, this.host.memoryLimit);
    const data = prepared?.data ?? (await builtInOf(settings)!.load(settings, this.mnist));
    const features = featuresFor(step.role === "trial" ? { ...data, test: null } : data, settings);

    const backend = await this.backends.get(backendFor(settings, spec.shape));
    const run = new Run(settings, features, backend, { gate, crossValidation });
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
    const fitted = {
      features,
      settings: spec.settings,
      fit: run.fit,
      crossValidation,
      ...this.judging,
      cache: new WeakMap(),
    };
    if (step.role === "final") {
      run.state.diagnostics.push(...this.aboutChoices(spec.settings));
      this.latest = { run: sofar(), fitted: { ...fitted, folds: this.pool } };
      await options.onRun?.({ ...sofar(), result: overFolds(this.tunedResults()) }, step);
    } else if (step.role === "run") {
      this.latest = { run: sofar(), fitted };
      run.state.diagnostics.push(
        ...this.aboutChoices(spec.settings),
        ...(await this.cautions(sofar(), features, backend)),
      );
      this.results.set(index, await this.resultOf(sofar(), fitted, step));
    }
    return {
      run: sofar(),
      features: this.preparer ? rowsAgain(this.preparer, choices, settings) : async () => features,
    };
  }

  close(): Promise<void> {
    this.closed.abort();
    return this.backends.close();
  }

  private get judging(): JudgeOptions {
    return { gate: this.gate, onProgress: this.options.onJudging };
  }

  /** The front end had to guess the method, so its word on another method's setting gives way. */
  private aboutChoices(settings: Settings): Diagnostic[] {
    const unused = ofOtherMethods(this.given, settings);
    const isReplaced = ({ code, particulars }: Diagnostic) =>
      code === "no-effect" && unused.some((each) => each.particulars?.setting === particulars?.setting);
    return [...(this.options.diagnostics ?? []).filter((each) => !isReplaced(each)), ...unused];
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

  private spec(choices: Choices, summary?: DataSummary, crossValidation?: CrossValidation): RunSpec {
    return specFor(choices, summary && { summary, origin: this.options.source!.origin }, crossValidation);
  }

  /** The `fitted` run's settings are those that were asked for, whatever they say of baselines. */
  private async resultOf(run: SavedRun, fitted: FittedRun, step: Step): Promise<RunResult> {
    const [{ settings, features }, { verdict: wanted }] = [fitted, this.options];
    const coefficients = await ANALYSES.coefficients(fitted);
    const variance = await ANALYSES.variance(fitted, settings.method);
    const result = {
      ...resultOf({ ...run, settings }),
      variance: variance && byKey(measuredOf(features.keys, run.shape), variance.shares),
      ...(coefficients && { coefficients: byKey(features.keys, coefficients) }),
      signature: await signatureOf(fitted),
    };
    await this.options.onRun?.({ ...run, result }, step);
    const uses = wanted === true && {
      retrieval: await ANALYSES.retrieval(fitted, settings.method),
      classification: await ANALYSES.classification(fitted, settings.method),
      tracks: await ANALYSES.associations(fitted, settings.method),
    };
    if (hasFolds(this.study.plan)) return { ...result, ...uses };
    const verdict = wanted || features.outcome ? await ANALYSES.verdict(fitted) : undefined;
    return { ...result, ...uses, ...(await this.judged(fitted, verdict, result)) };
  }

  /** What a verdict adds to a result. A guided run's prediction is given whether or not that was asked for. */
  private async judged(fitted: FittedRun, verdict: Verdict | undefined, result: RunResult) {
    const [{ method }, { verdict: wanted, onRefitting }] = [fitted.settings, this.options];
    const evidence = verdict?.methods.find((each) => each.method === method);
    const found = {
      prediction: evidence?.prediction,
      verdict: wanted ? withDoubts(verdict, result) : undefined,
    };
    if (wanted !== true) return found;
    const lists = await featureLists(fitted, verdict, onRefitting);

    return {
      answer: verdict && (await ANALYSES.answer(fitted, method, result.diagnostics, verdict)),
      ...found,
      clustering: evidence && (await ANALYSES.clustering(fitted, method, aboveChance(evidence))),
      ...lists,
    };
  }
}

/** It holds no rows itself. */
function rowsAgain(preparer: Preparer, choices: Choices, settings: Settings): () => Promise<Features> {
  return async () => featuresFor(await preparer.dataset(choices), settings);
}
