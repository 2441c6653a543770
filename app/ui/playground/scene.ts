/** What the Playground's controls and link hold, and the data and the run that follow from that. */

import { ACTIVATIONS } from "../../backend/operations";
import { BOTH_VIEWS, type Pair, mapPair } from "../../common/pair";
import { forViews, twoOf } from "../../common/views";
import type { Dataset } from "../../data/dataset";
import {
  type Outline,
  type Point,
  SHAPE_NAMES,
  alongStroke,
  causesOf,
  cloudOf,
} from "../../data/simulated/clouds";
import type { Matrix } from "../../math/matrix";
import { Random } from "../../math/random";
import { clamp } from "../../math/statistics";
import { OBJECTIVE_NAMES } from "../../models/objectives/names";
import { type Choices, formatSetting } from "../../run/choices";
import { type ValueType, choice, decimal, perView, whole, widths } from "../../settings/value-types";

export const MOST = { units: 12, layers: 4, components: 4 };
export const NOISES = [0, 0.01, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3];
export const POINT_COUNTS = [30, 60, 125, 250, 500, 1000];
export const ITERATIONS = 200;
/** The maps show a little more than the clouds' own square. */
export const REACH = 1.12;
const HELD_OUT = 1000;

const STROKE_POINTS = 32;
/** A coordinate of a stroke is two digits in base 36. */
const LEVELS = 36 ** 2 - 1;

function digitsOf(coordinate: number): string {
  const level = Math.round((LEVELS * (clamp(coordinate, -1, 1) + 1)) / 2);
  return level.toString(36).padStart(2, "0");
}

const outline: ValueType<Outline> = {
  expects: `${SHAPE_NAMES.join(", ")} or a drawing`,
  parse(text) {
    if (!new RegExp(`^[0-9a-z]{${4 * STROKE_POINTS}}$`).test(text)) return choice(SHAPE_NAMES).parse(text);
    const coordinate = (place: number) =>
      (2 * parseInt(text.slice(2 * place, 2 * place + 2), 36)) / LEVELS - 1;
    return Array.from({ length: STROKE_POINTS }, (_, i): Point => [coordinate(2 * i), coordinate(2 * i + 1)]);
  },
  format: (value) => (typeof value === "string" ? value : value.flat().map(digitsOf).join("")),
};

/** A stroke as a link can hold it. */
export function tidied(stroke: Point[]): Point[] {
  return Array.from({ length: STROKE_POINTS }, (_, i) => alongStroke(stroke, i / (STROKE_POINTS - 1)));
}

/** The Playground always has two views. */
function perSide<T>(type: ValueType<T>): ValueType<Pair<T>> {
  const { expects, parse, format } = perView(type);
  return {
    expects,
    format,
    parse(text) {
      const values = parse(text);
      return values && values.length <= 2 ? twoOf(forViews(values, 2)) : undefined;
    },
  };
}

const control = <T>(type: ValueType<T>, usual: string) => ({ type, usual });

export const CONTROLS = {
  shapes: control(perSide(outline), "wave/rings"),
  noise: control(decimal(0, 0.3), "0.03"),
  points: control(whole(30, 1000), "500"),
  shuffled: control(choice(["no", "yes"]), "no"),
  method: control(choice(["cca", "kcca", "dcca"]), "dcca"),
  hidden: control(perSide(widths(MOST.units, MOST.layers)), "8,8"),
  activation: control(choice(ACTIVATIONS), "cube-root"),
  objective: control(choice(OBJECTIVE_NAMES), "trace-norm"),
  k: control(whole(1, MOST.components), "1"),
  component: control(whole(1, MOST.components), "1"),
  across: control(choice(["auto", "output", "cause"]), "auto"),
  seed: control(whole(0, 2 ** 32 - 1), "1"),
  iteration: control(whole(0, ITERATIONS), "0"),
};

export type Scene = {
  [Name in keyof typeof CONTROLS]: NonNullable<ReturnType<(typeof CONTROLS)[Name]["type"]["parse"]>>;
};

/** A bad value is reported and left out, and the rest still count. */
export function sceneOf(texts: Partial<Record<string, string>>): { scene: Scene; problems: string[] } {
  const problems = Object.keys(texts).flatMap((name) =>
    Object.hasOwn(CONTROLS, name) ? [] : `The Playground has no control called "${name}".`,
  );
  const values = Object.entries(CONTROLS).map(([name, { type, usual }]) => {
    const value = type.parse(texts[name] ?? usual);
    if (value === undefined)
      problems.push(`"${texts[name]}" is not a valid value for ${name}. It takes ${type.expects}.`);
    return [name, value ?? type.parse(usual)];
  });
  const scene: Scene = Object.fromEntries(values);
  return { scene: { ...scene, k: Math.max(scene.k, fewestComponents(scene)) }, problems };
}

/** A cosine needs two dimensions, and with only two, InfoNCE often sticks. */
export function fewestComponents({ objective }: Scene): number {
  return objective === "infonce" ? 3 : 1;
}

export type CloudScene = Pick<Scene, "shapes" | "noise" | "points" | "shuffled" | "seed">;

export interface Clouds {
  data: Dataset;
  /** The training points, and the hidden cause of each. */
  points: Pair<Matrix>;
  causes: Pair<number[]>;
}

export function cloudsOf({ shapes, noise, points, shuffled, seed }: CloudScene): Clouds {
  const [train, dev] = [points, HELD_OUT].map((count, split) => {
    const causes = mapPair(BOTH_VIEWS, (view) =>
      causesOf(count, new Random(seed, split, shuffled === "yes" ? view : 0)),
    );
    const views = mapPair(shapes, (shape, view) => ({
      ...cloudOf(shape, causes[view], noise, new Random(seed, split, 2 + view)),
      unit: 1,
    }));
    return { causes, views };
  });
  return {
    data: { train: train.views, dev: dev.views, test: null },
    points: train.views,
    causes: train.causes,
  };
}

/** One run gives all three methods, so that switching between them is instant. */
export function choicesOfScene({ hidden, activation, objective, k, seed }: Scene): Choices {
  return {
    method: "dcca",
    baselines: "both",
    hidden: formatSetting("hidden", hidden),
    activation,
    // The links to the output then show exactly how it mixes the last hidden layer.
    "output-activation": "linear",
    gain: activation === "relu" ? "1.5" : activation === "sigmoid" ? "8" : "4",
    "weight-decay": "0.00001",
    objective,
    iterations: String(ITERATIONS),

    landmarks: "128",
    bandwidth: "0.3",
    k: String(k),
    seed: String(seed),
    // With so few outputs, a low temperature or large, smooth batches can leave it stuck.
    ...(objective === "infonce" && {
      epochs: String(ITERATIONS / 2),
      "learning-rate": "0.03",
      temperature: "0.5",
      "batch-size": "32",
    }),
  };
}

export type ChangeScene = <Name extends keyof Scene>(name: Name, value: Scene[Name]) => void;
