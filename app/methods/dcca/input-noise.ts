/** Noise on the inputs teaches the networks that rows which are close together should get close outputs. */
import { PICK, type NoisePools } from "../../backend/backend";
import { toTwoDigits } from "../../common/format";
import { joinViews, viewsUpTo, type Views } from "../../common/views";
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

/** A row's stretch of a pool starts at one of this many places. */
const POOL = 2 ** 17;

/** For each view that gets any noise. */
export function noisePools({ spread, dropout }: InputNoise, widest: number, seed: number): Views<NoisePools> {
  if (!spread.some(Boolean) && dropout === 0) return [];
  const [source, length] = [new Random(STREAMS.inputNoise, seed), POOL + widest];
  const normals = Float32Array.from({ length }, () => source.normal());
  const factors = Float32Array.from({ length }, () => (source.uniform() < dropout ? 0 : 1 / (1 - dropout)));
  return spread.map((each) => ({ factors, normals, spread: each }));
}

/** Each view's picks for an epoch. The first `noisy` views get stretches of the pools. Rows that do not fill a last batch sit it out. */
export function picksOfEpoch(
  shape: { rows: number; batchRows: number; views: number; noisy: number },
  seed: number,
  epoch: number,
) {
  const [{ rows, batchRows }, random] = [shape, new Random(STREAMS.inputNoise, seed, epoch)];
  const [order, used] = [
    new Random(STREAMS.batches, seed, epoch).permutation(rows),
    rows - (rows % batchRows),
  ];
  const all = viewsUpTo(shape.views).map(() => new Int32Array(PICK.length * used));
  for (let first = 0; first < used; first += batchRows)
    all.forEach((picks, view) => {
      for (let i = first; i < first + batchRows; i++) {
        picks[PICK.length * i + PICK.row] = order[i];
        if (view >= shape.noisy) continue;
        picks[PICK.length * i + PICK.factors] = random.below(POOL);
        picks[PICK.length * i + PICK.normals] = random.below(POOL);
      }
    });
  return all;
}
