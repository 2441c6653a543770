import type { Backend } from "../backend/backend";
import { formatDuration, printable } from "../common/format";
import { type Dataset, shapeOf } from "../data/dataset";
import { Mnist } from "../data/mnist";
import type { Tables } from "../data/own/library";
import { prepare } from "../data/own/prepare";
import { loadBuiltIn } from "../experiment/built-in";
import { foldChanges } from "../experiment/folds";
import { type Host, openBackend } from "../experiment/host";
import { type OwnSummary, remarksFor, summarise } from "../experiment/own-data";
import { checkPlan, planRun } from "../experiment/plan";
import { type Report, describePhase } from "../experiment/report";
import { Run } from "../experiment/run";
import { type Choices, onlyFor, resolveSettings } from "../experiment/settings";
import type { SettingName, Settings } from "../experiment/settings-table";
import { usageError } from "./arguments";
import { readTables } from "./load-data";
import { type Result, resultOf } from "./result";

const SECONDS_BETWEEN_LINES = 2;

/** One fold's rows, and the choices that gave them. */
export interface Fold {
  choices: Choices;
  data: Dataset;
  own?: OwnSummary;
}

/** What the runs of one command share: the files, read once, and the back end. */
export class Experiment {
  private readonly mnist: Mnist;
  private readonly said = new Set<string>();
  private tables: Tables | undefined;
  private backend: Backend | undefined;

  constructor(
    private readonly choices: Choices,
    private readonly host: Host,
  ) {
    checkDataChoices(choices, resolveSettings(choices));
    this.mnist = new Mnist(host.openAsset);
  }

  /** Visits each fold, or the one split, and then closes the back end. */
  async eachFold<T>(visit: (fold: Fold) => Promise<T>): Promise<T[]> {
    try {
      const first = await this.load(this.choices);
      const changes = foldChanges(resolveSettings(first.choices, first.own));
      const results: T[] = [];
      for (const [index, change] of changes.entries()) {
        if (changes.length > 1) console.error(`Fold ${index + 1} of ${changes.length}`);
        const choices = { ...this.choices, ...change };
        results.push(await visit(index === 0 ? { ...first, choices } : await this.load(choices)));
      }
      return results;
    } finally {
      this.backend?.close();
    }
  }

  /** Fits the method alone. */
  async run({ choices, data, own }: Fold, onProgress: (report: Report) => void = () => {}): Promise<Report> {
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

    const run = new Run(settings, data, this.backend);
    try {
      while (!run.finished) {
        await run.advance();
        onProgress(run.report);
      }
    } finally {
      run.dispose();
    }
    return run.report;
  }

  /** The same, with its progress on standard error. */
  async result(fold: Fold): Promise<Result> {
    let nextLine = 0;
    const report = await this.run(fold, (now) => {
      if (now.phase === "finished" || now.seconds < nextLine) return;
      console.error(progressLine(now));
      nextLine = now.seconds + SECONDS_BETWEEN_LINES;
    });
    const settings = resolveSettings(fold.choices, fold.own);
    const scoring =
      settings.method === "dcca" ? `, of which live scoring took ${report.scoringSeconds.toFixed(1)} s` : "";
    console.error(`Finished in ${report.seconds.toFixed(1)} s${scoring}`);
    for (const warning of report.warnings) console.error(`Warning: ${warning}`);
    const data = { shape: shapeOf(fold.data), ...fold.own, ...remarksFor(fold.own, settings) };
    return resultOf(report, settings, data, this.backend!.name);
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
  if (dataset === "own" && preset !== "none")
    throw usageError("A preset is a recipe for MNIST, and cannot be used with --x.");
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
