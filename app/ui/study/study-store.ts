/** A study is a series of runs: the folds, the trials of a search, or a sweep. */
import { create } from "zustand";
import { describeFailure } from "../../common/errors";
import { formatCount } from "../../common/format";
import { MOST_ROWS } from "../../experiment/settings-table";
import { foldChanges } from "../../experiment/folds";
import type { Method } from "../../experiment/methods";
import { type Choices, resolveSettings, withoutChoices } from "../../experiment/settings";
import { type SweepName, type Variation, sweepRuns } from "../../experiment/sweeps";
import { type Trial, checkTunable, tune } from "../../experiment/tuning";
import { type RunRecord, lab, useLab } from "../lab-store";
import { ownSummaryFor, useOwnData } from "../own-store";
import { shapeFor, useSettings } from "../settings-store";

export interface Fold {
  run: RunRecord;
  /** One more model on the same rows. */
  beside?: RunRecord;
  /** The settings that tuning chose within the fold. */
  tuned?: Choices;
}

interface StudyState {
  kind?: "folds" | "tuning" | "sweep" | "comparison";
  running: boolean;
  /** Where the study has got to, in words. */
  place?: string;
  problem?: string;
  folds: Fold[];
  /** The latest search. With folds, it is one fold's. */
  search?: { method: Method; fold?: string; trials: Trial[] };
}

export const useStudy = create<StudyState>(() => ({ running: false, folds: [] }));
let controller = new AbortController();

function show(kind: StudyState["kind"]): void {
  controller.abort();
  useStudy.setState({ kind, running: false, folds: [] }, true);
}

async function conduct(
  kind: StudyState["kind"],
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  show(kind);
  const { signal } = (controller = new AbortController());
  lab.reset();
  useLab.setState({ overlaid: [] });
  useStudy.setState({ running: true });
  const problem = await work(signal).catch((error) => describeFailure(error).message);
  if (!signal.aborted) useStudy.setState({ running: false, place: undefined, problem: problem ?? undefined });
}

function addFold(fold: Fold): void {
  useStudy.setState(({ folds }) => ({ folds: [...folds, fold] }));
}

/** A run that fails is named at the end, and the rest go on. */
async function overlay(runs: Variation[], choices: Choices, signal: AbortSignal): Promise<void> {
  const failures: string[] = [];
  for (const [index, { label, changes }] of runs.entries()) {
    useStudy.setState({ place: `Run ${index + 1} of ${runs.length}: ${label}` });
    await lab.runToEnd({ ...choices, baselines: "none", ...changes }, { label }, signal).then(
      ({ id }) => lab.toggleOverlay(id),
      (error) => failures.push(`${label}: ${describeFailure(error).message}`),
    );
    signal.throwIfAborted();
  }
  if (failures.length > 0) throw new Error(failures.join(" "));
}

export const study = {
  open: show,
  close(): void {
    if (useStudy.getState().running) lab.reset();
    show(undefined);
  },
  /** Ends the run and the study. What the study has found stays on show. */
  stop(): void {
    controller.abort();
    useStudy.setState({ running: false, place: undefined });
    lab.reset();
  },

  /** Trains what is in the form, with any `changes`: one run, or each of its folds. Each fold can fit an `extra` first. */
  train(singleStep: boolean, changes: Choices = {}, extra?: Variation): void {
    const { settings } = useSettings.getState();
    const choices = { ...useSettings.getState().choices, ...changes };
    const folds = foldChanges(settings);
    if (folds.length === 1) {
      if (useStudy.getState().running || useStudy.getState().kind === "folds") show(undefined);
      lab.reset();
      return void lab.start(choices, { singleStep });
    }
    void conduct("folds", async (signal) => {
      for (const [index, changes] of folds.entries()) {
        useStudy.setState({ place: `Fold ${index + 1} of ${folds.length}` });
        const fold = { ...choices, ...changes };
        const beside =
          extra &&
          (await lab.runToEnd(
            { ...fold, baselines: "none", ...extra.changes },
            { label: extra.label },
            signal,
          ));
        addFold({
          run: await lab.runToEnd(fold, { singleStep: singleStep && index === 0, amongFolds: true }, signal),
          beside,
        });
      }
    });
  },

  tune: (method: Method, budget: number) =>
    void conduct("tuning", async (signal) => {
      const state = useSettings.getState();
      checkTunable(shapeFor(state)?.rows.dev ?? 0);
      const folds = foldChanges(state.settings);
      // A plain ridge belongs to the method in the form, which need not be the one being tuned.
      const start =
        method === state.settings.method ? state.choices : withoutChoices(state.choices, ["ridge"]);
      for (const [index, fold] of folds.entries()) {
        const choices = { ...start, ...fold, method, baselines: "none" };
        const own = await ownSummaryFor(choices);
        signal.throwIfAborted();
        const onTrial = (trials: Trial[]) =>
          useStudy.setState({
            search: { method, fold: fold.fold, trials },
            place: `${folds.length > 1 ? `Fold ${index + 1} of ${folds.length}, trial` : "Trial"} ${Math.min(budget, trials.length + 1)} of ${budget}`,
          });
        onTrial([]);
        const best = await tune(budget, {
          settings: resolveSettings(choices, own),
          usual: (left) => resolveSettings(withoutChoices(choices, left), own),
          attempt: async (changes) =>
            (await lab.runToEnd({ ...choices, ...changes }, { isTrial: true }, signal)).report!,
          onTrial,
          signal,
        });
        if (folds.length > 1)
          addFold({
            run: await lab.runToEnd({ ...choices, ...best.settings }, { amongFolds: true }, signal),
            tuned: best.settings,
          });
        else lab.reset();
      }
    }),

  sweep: (name: SweepName, values: string) =>
    void conduct("sweep", async (signal) => {
      const state = useSettings.getState();
      const runs = sweepRuns(name, values, state.settings, shapeFor(state)!);
      const [firstFold] = foldChanges(state.settings);
      const most = resolveSettings({ ...state.choices, "train-rows": String(MOST_ROWS) }, state.own)[
        "train-rows"
      ];
      if (runs.some(({ changes }) => Number(changes["train-rows"]) > most))
        throw new Error(`This data has only ${formatCount(most)} training rows.`);
      const { method, k } = state.settings;
      await overlay(runs, { ...state.choices, ...firstFold, method, k: String(k) }, signal);
    }),

  /** Runs these variations of what is in the form, and overlays them. */
  compare: (runs: Variation[]) =>
    void conduct("comparison", (signal) => overlay(runs, useSettings.getState().choices, signal)),
};

// What a study finds holds only for its data.
useOwnData.subscribe(({ loaded }, before) => loaded?.importer !== before.loaded?.importer && study.close());
useSettings.subscribe(
  ({ settings }, before) => settings.dataset !== before.settings.dataset && study.close(),
);
