/** The search of §4.1: which settings it varies, over what ranges, and its trials. */
import { LabError, describeFailure } from "../common/errors";
import { toTwoDigits } from "../common/format";
import { mapPair } from "../common/pair";
import { sum } from "../math/matrix";
import { Random } from "../math/random";
import { type Point, Search } from "../optimize/search";
import type { KernelChoice } from "./kernel-method";
import { METHODS } from "./methods";
import { STREAMS } from "./plan";
import type { Report } from "./report";
import { type Choices, formatSetting } from "./settings";
import { type SettingName, type Settings, WIDEST_LAYER } from "./settings-table";
import { whole } from "./value-types";

export const TRIALS = { type: whole(1, 1000), usual: 20 };

export interface Trial {
  /** Only the settings that the search varies. */
  settings: Choices;
  /** The total on dev rows, or null if the trial failed. */
  dev: number | null;
  failure?: string;
}

export interface TuningNeeds {
  /** The settings to start from. */
  settings: Settings;
  /** The same, had the user chosen none of the settings `left` out. */
  usual(left: SettingName[]): Settings;
  /** Runs the method with these changes, on data that has no test rows. */
  attempt(changes: Choices): Promise<Report>;
  onTrial(trials: Trial[]): void;
  /** Once it is aborted, an attempt's failure ends the search. */
  signal?: AbortSignal;
}

/** One setting, searched on a logarithmic scale. */
interface Dimension {
  name: SettingName;
  range: [number, number];
  /** Its number, or one for each view. */
  read(settings: Settings): number[];
  write(values: number[]): string;
}

function numeric(name: SettingName, range: [number, number], automatic?: readonly number[]): Dimension {
  const round = (value: number) => (name === "degree" ? Math.round(value) : toTwoDigits(value));
  return {
    name,
    range,
    read: (settings) =>
      [settings[name]].flat().map((value, view) => (value === "auto" ? automatic![view] : Number(value))),
    write: (values) => [...new Set(values.map(round))].join("/"),
  };
}

/** All of a view's hidden layers grow or shrink together. */
function width({ hidden }: Settings): Dimension {
  const widest = (layers: number[]) => Math.max(1, ...layers);
  return {
    name: "hidden",
    range: [
      Math.max(1, Math.min(...hidden.map(widest)) / 4),
      Math.min(WIDEST_LAYER, Math.max(256, 3 * widest(hidden.flat()))),
    ],
    read: (settings) => settings.hidden.map(widest),
    write: (values) =>
      formatSetting(
        "hidden",
        mapPair(hidden, (layers, view) =>
          layers.map((each) => Math.max(1, Math.round((each * values[view]) / widest(layers)))),
        ),
      ),
  };
}

const around = (values: readonly number[], factor: number): [number, number] => [
  Math.min(...values) / factor,
  Math.max(...values) * factor,
];

function dimensionsOf(settings: Settings, kernel?: KernelChoice): Dimension[] {
  if (settings.method === "cca") return [numeric("linear-ridge", [1e-8, 1e3])];
  if (settings.method === "kcca") {
    const { ridge, bandwidth } = kernel?.automatic ?? { ridge: [1e-4, 1e-4], bandwidth: [4, 4] };
    return [
      numeric("kernel-ridge", around(ridge, 1e4), ridge),
      ...(settings.kernel === "rbf"
        ? [numeric("bandwidth", around(bandwidth, 16), bandwidth)]
        : [numeric("degree", [1.5, 4.4]), numeric("offset", [0.1, 1e4])]),
    ];
  }
  return [
    numeric("ridge", [1e-7, 10]),
    numeric("weight-decay", [1e-6, 1]),
    ...(settings.hidden.flat().length > 0 ? [width(settings)] : []),
    ...(settings["pretrain-iterations"] > 0
      ? [numeric("noise", [1e-4, 1]), numeric("pretrain-decay", [1e-7, 0.1])]
      : []),
    ...(settings.optimizer === "adam" ? [numeric("learning-rate", [1e-4, 0.1])] : []),
  ];
}

function tunedNames(settings: Settings): SettingName[] {
  return dimensionsOf(settings).map(({ name }) => name);
}

export function bestTrial(trials: Trial[]): Trial | undefined {
  return trials.reduce<Trial | undefined>(
    (best, trial) => ((trial.dev ?? -Infinity) > (best?.dev ?? -Infinity) ? trial : best),
    undefined,
  );
}

/** The first trial is the user's settings, and the second is the defaults. Returns the best trial. */
export async function tune(budget: number, needs: TuningNeeds): Promise<Trial> {
  const { settings } = needs;
  const names = tunedNames(settings);
  const trials: Trial[] = [];
  let kernel: KernelChoice | undefined;
  async function score(changes: Choices): Promise<number> {
    const known = trials.find((trial) => JSON.stringify(trial.settings) === JSON.stringify(changes));
    if (known || trials.length === budget) return known?.dev ?? -Infinity;
    const trial: Trial = { settings: changes, dev: null };
    try {
      const report = await needs.attempt(changes);
      trial.dev = sum(report[METHODS[settings.method].kind]?.dev ?? []);
      kernel ??= report.kernelChoice;
    } catch (error) {
      needs.signal?.throwIfAborted();
      trial.failure = describeFailure(error).message;
    }
    needs.onTrial([...trials, trial]);
    trials.push(trial);
    return trial.dev ?? -Infinity;
  }

  const starts = [
    settings,
    needs.usual([...names, "ridge"].filter((name) => name !== "hidden") as SettingName[]),
  ];
  const textsOf = (start: Settings): Choices =>
    Object.fromEntries(names.map((name) => [name, formatSetting(name, start[name])]));
  const scores = [await score(textsOf(starts[0])), await score(textsOf(starts[1]))];

  const dimensions = dimensionsOf(settings, kernel);
  const pointOf = (start: Settings): Point =>
    dimensions.map(({ range: [least, most], read }) =>
      read(start).map((value) => Math.min(1, Math.max(0, Math.log(value / least) / Math.log(most / least)))),
    );
  const search = new Search(pointOf(settings), budget, new Random(STREAMS.search, settings.seed));
  starts.forEach((start, index) => search.tell(pointOf(start), scores[index]));
  // A point that rounds to an earlier trial costs nothing, so the loop needs a bound of its own.
  for (let proposals = 0; trials.length < budget && proposals < 20 * budget; proposals++) {
    const point = search.propose();
    const changes = dimensions.map(({ name, range: [least, most], write }, i) => [
      name,
      write(point[i].map((x) => least * (most / least) ** x)),
    ]);
    search.tell(point, await score(Object.fromEntries(changes)));
  }

  const best = bestTrial(trials);
  if (!best) throw new LabError("bad-input", `Every trial failed. The first: ${trials[0].failure}`);
  return best;
}

export function checkTunable(devRows: number): void {
  if (devRows === 0)
    throw new LabError(
      "bad-input",
      "Tuning scores each trial on dev rows, and this split has none. Use a split such as 60/20/20.",
    );
}
