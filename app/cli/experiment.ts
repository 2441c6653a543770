import { basename } from "node:path";
import { Explorer } from "../analysis/explorer";
import { OutOfFold } from "../analysis/held-out";
import type { Verdict } from "../analysis/verdict";
import type { Backend } from "../backend/backend";
import { formatDuration, printable } from "../common/format";
import { Gate } from "../common/gate";
import { type Dataset, shapeOf } from "../data/dataset";
import type { Features } from "../data/features";
import { Mnist } from "../data/mnist";
import type { Tables } from "../data/own/library";
import { SLOTS } from "../data/own/options";
import { prepare } from "../data/own/prepare";
import { loadBuiltIn } from "../experiment/built-in";
import { featuresFor } from "../experiment/features-for";
import { foldChanges } from "../experiment/folds";
import { type Host, openBackend } from "../experiment/host";
import { type OwnSummary, remarksFor, summarise } from "../experiment/own-data";
import { checkPlan, planRun } from "../experiment/plan";
import { isSpeechPreset } from "../experiment/presets";
import { type Report, describePhase } from "../experiment/report";
import { Run } from "../experiment/run";
import type { RunState } from "../experiment/run-state";
import {
  type Choices,
  isSettingName,
  onlyFor,
  resolveSettings,
  withoutChoices,
} from "../experiment/settings";
import { SETTING_NAMES, type SettingName, type Settings } from "../experiment/settings-table";
import { savedRun } from "../saving/saved-run";
import { choicesOf, parseFlags, usageError } from "./arguments";
import { readTables } from "./load-data";
import { printed } from "./printed";
import { type Result, resultOf } from "./result";
import { checkSavePath, saveTo } from "./save";

const SECONDS_BETWEEN_LINES = 2;

/** One fold's rows, and the choices that gave them. */
export interface Fold {
  choices: Choices;
  data: Dataset;
  own?: OwnSummary;
}

/** Reads the flags that `run` and `tune` share. `extra` names any more that take a value. */
export async function startExperiment(args: string[], host: Host, extra: string[] = []): Promise<Experiment> {
  const { switches, values } = parseFlags(args, ["json", "verdict"], [...SETTING_NAMES, "save", ...extra]);
  const choices = choicesOf(values.filter(([name]) => isSettingName(name)));
  const flags: Flags = Object.fromEntries([...values, ...[...switches].map((name) => [name, "yes"])]);
  if (flags.save !== undefined) await checkSavePath(flags.save, choices);
  return new Experiment(choices, flags, host);
}

type Flags = Partial<Record<"json" | "verdict" | "save" | "trials", string>>;

/** What the runs of one command share: the files, read once, and the back end. */
class Experiment {
  private readonly mnist: Mnist;
  private readonly said = new Set<string>();
  private tables: Tables | undefined;
  private backend: Backend | undefined;
  private folds: OutOfFold | undefined;
  private verdict: Verdict | undefined;

  constructor(
    private readonly choices: Choices,
    readonly flags: Flags,
    private readonly host: Host,
  ) {
    checkDataChoices(choices, resolveSettings(choices));
    this.mnist = new Mnist(host.openAsset);
  }

  /** Visits each fold, or the one split, closes the back end, and returns what to print. */
  async eachFold(visit: (fold: Fold) => Promise<Result>): Promise<string> {
    try {
      const first = await this.load(this.choices);
      const changes = foldChanges(resolveSettings(first.choices, first.own));
      if (changes.length > 1) this.folds = new OutOfFold(changes.length);
      const results: Result[] = [];
      for (const [index, change] of changes.entries()) {
        if (changes.length > 1) console.error(`Fold ${index + 1} of ${changes.length}`);
        const choices = { ...this.choices, ...change };
        results.push(await visit(index === 0 ? { ...first, choices } : await this.load(choices)));
      }
      return printed(results, this.verdict, this.flags.json !== undefined);
    } finally {
      this.backend?.close();
    }
  }

  /** Fits the method alone. */
  async run(
    { choices, data, own }: Fold,
    onProgress: (report: Report) => void = () => {},
  ): Promise<{ state: RunState; features: Features }> {
    const settings = resolveSettings(choices, own);
    checkPlan(planRun(settings, shapeOf(data)), { ...settings, baselines: "none" }, this.host.memoryLimit);
    if (this.backend?.hasFailed() !== false) {
      this.backend?.close();
      this.backend = await openBackend(this.host, settings.backend);
      this.sayOnce(`Back end: ${this.backend.name} (${this.backend.device})`);
    }
    const { notes, warnings } = remarksFor(own, settings);
    for (const note of notes) this.sayOnce(`Note: ${note}`);
    for (const warning of warnings) this.sayOnce(`Warning: ${warning}`);

    const features = featuresFor(data, settings);
    const run = new Run(settings, features, this.backend);
    try {
      while (!run.finished) {
        await run.advance();
        onProgress(run.report);
      }
    } finally {
      run.dispose();
    }
    return { state: run.state, features };
  }

  /** The same, with its progress on standard error. */
  async result(fold: Fold): Promise<Result> {
    let nextLine = 0;
    const { state, features } = await this.run(fold, (now) => {
      if (now.phase === "finished" || now.seconds < nextLine) return;
      console.error(progressLine(now));
      nextLine = now.seconds + SECONDS_BETWEEN_LINES;
    });
    const [{ report }, settings] = [state, resolveSettings(fold.choices, fold.own)];
    const scoring =
      settings.method === "dcca" ? `, of which live scoring took ${report.scoringSeconds.toFixed(1)} s` : "";
    console.error(`Finished in ${report.seconds.toFixed(1)} s${scoring}`);
    for (const warning of report.warnings) console.error(`Warning: ${warning}`);
    const [shape, remarks] = [shapeOf(fold.data), remarksFor(fold.own, settings)];
    if (this.flags.save) {
      const name = [settings.x, settings.y]
        .filter(Boolean)
        .map((path) => basename(path))
        .join(" and ");
      const files = [...new Set(SLOTS.flatMap((slot) => (settings[slot] ? basename(settings[slot]) : [])))];
      const own = fold.own && { ...remarks, name, files, fingerprint: fold.own.fingerprint };
      const choices = { ...withoutChoices(fold.choices, SLOTS), dataset: settings.dataset };
      await saveTo(
        this.flags.save,
        savedRun(
          { choices, shape, own },
          { ...settings, baselines: "none" },
          features.preparations,
          state,
          true,
        ),
      );
    }

    const gate = new Gate();
    const explorer = new Explorer(features, () => state, gate, this.folds);
    const result = resultOf(
      report,
      settings,
      { shape, ...fold.own, ...remarks },
      this.backend!.name,
      await explorer.coefficients(),
    );
    if (!this.flags.verdict) return result;
    await this.folds?.add(state.encoders, features, gate);
    if (this.folds?.complete !== false) this.verdict = await explorer.verdict(settings.seed);
    return {
      ...result,
      retrieval: await explorer.retrieval(settings.method),
      classification: await explorer.classification(settings.method),
    };
  }

  private async load(choices: Choices): Promise<Fold> {
    const given = resolveSettings(choices);
    if (given.dataset !== "own") return { choices, data: await loadBuiltIn(given, this.mnist) };
    this.tables ??= await readTables(given);
    const prepared = prepare(this.tables, given);
    const searchRidge = !choices.ridge && !choices["linear-ridge"] && (choices.method ?? "cca") === "cca";
    return { choices, data: prepared.data, own: summarise(prepared, { searchRidge }) };
  }

  private sayOnce(line: string): void {
    if (!this.said.has(line)) console.error(printable(line));
    this.said.add(line);
  }
}

/** A setting that would have no effect is more likely a slip than a wish. */
function checkDataChoices(choices: Choices, { dataset, preset, x }: Settings): void {
  const stray = (Object.keys(choices) as SettingName[]).find(
    (name) => (onlyFor(name) ?? dataset) !== dataset,
  );
  if (stray) {
    const owner =
      onlyFor(stray) === "own"
        ? "your own data, which needs --x and no other --dataset"
        : "--dataset synthetic";
    throw usageError(`--${stray} is for ${owner}.`);
  }
  if (dataset === "own" && !x) throw usageError("Your own data needs --x.");
  if (dataset === "own" && preset !== "none" && !isSpeechPreset(preset))
    throw usageError("That preset is a recipe for MNIST, and cannot be used with --x.");
}

function progressLine(report: Report): string {
  const scored = report.curve.findLast(({ dev }) => dev !== undefined);
  return [
    describePhase(report),
    scored && `dev ${scored.dev?.toFixed(2)} at ${report.unit} ${scored.iteration}`,
    report.secondsLeft && `about ${formatDuration(report.secondsLeft)} left`,
  ]
    .filter(Boolean)
    .join(", ");
}
