import type { Backend } from "../backend/backend";
import { warning, type Diagnostic } from "../common/diagnostics";
import { entryOf } from "../common/entry";
import { LabError, loadingCode } from "../common/errors";
import { Gate } from "../common/gate";
import type { ViewIndex, Views } from "../common/views";
import { say } from "../common/wording";
import { shapeOf } from "../data/dataset";
import type { Features } from "../data/features";
import type { FitContext, Fitted, Fitter, Training } from "../methods/fitting";
import { componentsFor } from "../methods/method";
import {
  inSentence,
  METHODS,
  methodsOf,
  titleOf,
  type MethodDetails,
  type MethodName,
  type MethodSettings,
} from "../methods/registry";
import { fromFeatures, type Layer } from "../models/encoder";
import { scoresAmong } from "../models/scores";
import { trainingCautions } from "./cautions";
import { withScoresOfFolds, type CrossValidation } from "./cross-validation";
import { fitPredictor } from "./fit-predictor";
import { scheduleOf } from "./preflight";
import type { Fit, RunState } from "./run-state";
import type { Settings } from "./settings-table";
import { Stopwatch } from "./stopwatch";

export interface RunOptions {
  /** Also fit the baselines that the settings name. */
  baselines?: boolean;
  /** Go on from here, with the optimiser's memory empty. */
  from?: Fit;
  crossValidation?: CrossValidation;
  gate?: Gate;
  onChange?: (state: RunState) => void;
}

/** Fits a method and its baselines to one data set, an iteration at a time, and keeps its state. */
export class Run {
  readonly fit: Fit;
  private readonly gate: Gate;
  private readonly stopwatch = new Stopwatch();
  private readonly baselines: MethodName[];
  /** The baselines that have been started. Each gives its failure, if it has one. */
  private readonly started = new Map<MethodName, Promise<unknown>>();
  /** What each fit has said against itself. */
  private readonly cautions: Diagnostic[];
  private training: Training<MethodDetails> | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly features: Features,
    private backend: Backend,
    private readonly options: RunOptions = {},
  ) {
    this.gate = options.gate ?? new Gate();
    this.baselines = options.baselines ? methodsOf(settings).filter((each) => each !== settings.method) : [];
    this.fit = options.from ?? freshFit(settings);
    this.stopwatch.seconds = this.state.seconds;
    // A run that goes on keeps the baselines that it has.
    this.cautions = this.state.diagnostics.filter(
      ({ particulars }) => String(particulars?.method) in this.fit.encoders,
    );
  }

  get state(): RunState {
    return this.fit.state;
  }

  get finished(): boolean {
    return this.state.phase === "finished";
  }

  /**
   * Does whatever comes before the next iteration, of pretraining or of training, and then that iteration.
   * `score` is asked at its end whether to score the dev rows even if that is not due. Scoring changes no weight.
   */
  async advance({ score = (): boolean => false } = {}): Promise<void> {
    const start = this.gate.now();
    const work = await this.nextStep(score);
    this.stopwatch.add(this.gate.now() - start, work);
    const { done, left } = this.training?.workload() ?? { done: 0, left: 0 };
    this.update({
      progress: this.finished ? 1 : done / (done + left),
      seconds: this.stopwatch.seconds,
      secondsLeft: this.stopwatch.secondsFor(left),
    });
  }

  /** After a failure, goes on from the kept weights. The optimiser's memory is lost, and starts again. */
  recover(backend: Backend): void {
    this.dispose();
    if (backend !== this.backend || this.state.phase === "fitting") this.started.clear();
    this.backend = backend;
  }

  dispose(): void {
    this.training?.dispose();
    this.training = undefined;
  }

  /** Returns the work that it did. */
  private async nextStep(score: () => boolean): Promise<number> {
    const { method } = this.settings;
    if (!this.training) {
      this.update({ backend: this.backend.name });
      await this.awaitBaselines(this.baselines.filter((each) => METHODS[each].baseline === "before"));
      const fitter = await fitterOf(method);
      if ("fit" in fitter) {
        this.update({ phase: "fitting", fitting: method });
        this.keep(method, await fitter.fit(this.context));
        await this.finish(await this.awaitBaselines(this.baselines));
        return 0;
      }
      this.state.interrupted ||= Boolean(this.fit.checkpoint.kept?.iteration);
      this.training = fitter.train(this.context, {
        details: this.state.details[method],
        progress: this.state,
        checkpoint: this.fit.checkpoint,
        update: (changes) => this.update(changes),
        show: (fitted) => this.keep(method, fitted),
      });
    }
    const { work, over } = await this.training.advance(score);
    // Slow baselines wait for the first point of the curve, and then work beside the training.
    if (this.state.phase === "training") for (const each of this.baselines) void this.startBaseline(each);
    if (over) {
      const failures = await this.awaitBaselines(this.baselines);
      this.keep(method, await this.training.final());
      await this.finish(failures);
    }
    return work;
  }

  private get context(): FitContext<MethodSettings> {
    const [{ settings, backend, gate }, features] = [this, this.features.guided];
    return {
      settings,
      features,
      backend,
      gate,
      shape: shapeOf(features.data),
      outcome: features.outcome && features.views.length - 1,
      tell: (doing) => this.update({ doing }),
    };
  }

  private startBaseline(method: MethodName): Promise<unknown> {
    const fit = async () => {
      const fitter = await fitterOf(method);
      if ("fit" in fitter && !this.fit.encoders[method]) this.keep(method, await fitter.fit(this.context));
    };
    return entryOf(this.started, method, () => fit().catch((error) => error));
  }

  /** A baseline that cannot be fitted is no reason to lose the run. Returns a warning for each such. */
  private async awaitBaselines(methods: MethodName[]): Promise<Diagnostic[]> {
    const warnings: Diagnostic[] = [];
    for (const method of methods.filter((each) => !this.fit.encoders[each])) {
      this.update({ phase: "fitting", fitting: method });
      const error = await this.startBaseline(method);
      if (!error) continue;
      if (!(error instanceof LabError) || this.backend.hasFailed()) throw error;
      warnings.push(
        warning("baseline-failed", { method }, say`${titleOf(method)} is left out. ${error.wording}`),
      );
    }
    return warnings;
  }

  private keep(method: MethodName, { scores, layers, details, cautions = [] }: Fitted<MethodDetails>): void {
    const { data } = this.features;
    const basisOf = (view: ViewIndex) =>
      METHODS[method].wholeFeatures?.(this.settings, shapeOf(data), view)
        ? undefined
        : data.details?.views[view].basis;
    const count = this.features.views.length;
    this.cautions.push(
      ...cautions.map((each) => ({ ...each, particulars: { ...each.particulars, method } })),
    );
    this.fit.encoders[method] = layers
      .slice(0, count)
      .map((encoder, view) => fromFeatures(encoder, basisOf(view)));
    this.update({
      scores: { ...this.state.scores, [method]: scoresAmong(scores, count, layers.length) },
      details: { ...this.state.details, ...(details && { [method]: details }) },
    });
  }

  private async finish(warnings: Diagnostic[]): Promise<void> {
    const [{ settings }, { shape }] = [this, this.context];
    const scores = this.state.scores[settings.method]!;
    const found = scores.train.length;
    if (found < settings.k) {
      const why =
        found === shape.rows.train - 1
          ? "there are too few training rows for more."
          : found === componentsFor(settings, shape)
            ? "a single view has no more to share with this outcome."
            : METHODS[settings.method].whyFewer(settings, found);
      warnings.unshift(
        warning("fewer-components", { found }, `k is capped at ${found}, not ${settings.k}: ${why}`),
      );
    }
    if (found > 0 && this.features.data.details?.design && this.features.measured.length > 1) {
      const { easyLinks } = await import("./easy-links");
      const layers = this.fit.encoders[settings.method]!;
      warnings.push(...(await easyLinks(this.features, layers, scores, this.gate)));
    }
    await this.fitPredictors();
    Object.assign(this.state, {
      phase: "finished",
      fitting: undefined,
      diagnostics: [...warnings, ...this.cautions, ...trainingCautions(settings, this.state)],
    });
  }

  /** A guided run's baselines are compared by their predictions, so they get one too. */
  private async fitPredictors(): Promise<void> {
    const [{ features, fit, gate }, { crossValidation }] = [this, this.options];
    const [predictors, scores]: [Fit["predictors"], RunState["scores"]] = [{}, {}];
    for (const [method, layers] of Object.entries(fit.encoders) as [MethodName, Views<Layer[]>][]) {
      let own = this.state.scores[method]!;
      if (
        features.data.details?.design &&
        own.train.length > 0 &&
        (features.outcome || method === this.settings.method)
      ) {
        const { predictor, predicted } = await fitPredictor(layers, features, gate);
        if (predictor.outcome) predictor.outcome.separations ??= crossValidation?.separations[method];
        predictors[method] = predictor;
        if (predicted !== undefined) own = { ...own, predicted };
      }
      scores[method] = withScoresOfFolds(own, crossValidation?.scores[method]);
    }
    fit.predictors = predictors;
    this.state.scores = { ...this.state.scores, ...scores };
  }

  private update(changes: Partial<RunState>): void {
    Object.assign(this.state, changes);
    this.options.onChange?.(this.state);
  }
}

function fitterOf(method: MethodName): Promise<Fitter<MethodSettings, MethodDetails>> {
  return loadingCode(METHODS[method].load(), inSentence(method));
}

function freshFit(settings: Settings): Fit {
  const schedule = scheduleOf(settings);
  const state: RunState = {
    phase: "fitting",
    iteration: 0,
    iterations: schedule ? Number(settings[schedule.length]) : 0,
    unit: schedule?.unit ?? "iteration",
    converged: false,
    pretraining: [],
    curve: [],
    scores: {},
    details: {},
    interrupted: false,
    diagnostics: [],
    progress: 0,
    seconds: 0,
    scoringSeconds: 0,
  };
  return { state, encoders: {}, checkpoint: { continuedAt: 0 } };
}
