/** Noise on the inputs teaches the networks that rows which are close together should get close outputs. */
import { toTwoDigits } from "../../common/format";
import { type ViewIndex, type Views, joinViews } from "../../common/views";
import { Random } from "../../math/random";
import { STREAMS } from "../../math/streams";
import type { DeepSettings } from "./settings";

export interface InputNoise {
  /** The standard deviation of what is added to each view. An outcome has no entry, and is left alone. */
  spread: Views<number>;
  /** The share of the inputs that are set to their mean. The rest are scaled up to make up for them. */
  dropout: number;
}

/** What `auto` tries, gentlest first. Narrow, clean views want none, and wide, noisy ones want much. */
const LEVELS = [
  { share: 0, dropout: 0 },
  { share: 0.2, dropout: 0.25 },
  { share: 0.6, dropout: 0.35 },
];

/** The different noises that the settings leave open. `spreads` are those of the views' own features. */
export function candidates(settings: DeepSettings, spreads?: Views<number>): InputNoise[] {
  const all = LEVELS.map(({ share, dropout }) => ({
    spread: settings["input-noise"].map((given, view) =>
      given === "auto" ? toTwoDigits(share * (spreads?.[view] ?? 1)) : given,
    ),
    dropout: settings.dropout === "auto" ? dropout : settings.dropout,
  }));
  return [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
}

export function describeNoise({ spread, dropout }: InputNoise): string {
  return `input noise ${joinViews(spread)} and dropout ${dropout}`;
}

/** Drawing random numbers for every cell would cost as much as the step itself, so each row takes a stretch of these. */
const POOL = 2 ** 17;

/** Gives a function that, for an epoch's random stream, disturbs a row in place. Undefined if there is no noise. */
export function noiseAdder({ spread, dropout }: InputNoise, widest: number, seed: number) {
  if (!spread.some(Boolean) && dropout === 0) return undefined;
  const [source, length] = [new Random(STREAMS.inputNoise, seed), POOL + widest];
  const normals = Float32Array.from({ length }, () => source.normal());
  const factors = Float32Array.from({ length }, () => (source.uniform() < dropout ? 0 : 1 / (1 - dropout)));
  return (random: Random) =>
    (row: Float32Array, view: ViewIndex): void => {
      if (view >= spread.length) return;
      const [first, second, size] = [random.below(POOL), random.below(POOL), spread[view]];
      for (let j = 0; j < row.length; j++) row[j] = row[j] * factors[first + j] + size * normals[second + j];
    };
}
