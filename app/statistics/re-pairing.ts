/** Ways of breaking the pairs that keep everything else about the rows as it is. */
import { grouped } from "../common/grouped";
import { sum } from "../math/matrix";
import type { Random } from "../math/random";
import { clamp } from "../math/statistics";

/** Where a row stands in the design of a study. Rows with the same number share that thing. */
export interface Standing {
  /** Its rows are not independent, and move together. */
  group: number;
  /** Its rows are alike for a known reason, and are ranked among themselves. */
  stratum: number;
  /** The part of the stratum that is the same throughout each group. Groups are exchanged within it. */
  block: number;
}

/** With the observed pairing, these make 500, so that a p-value of 0.05 falls on a whole count. */
export const RESAMPLES = 499;

export interface Repairings {
  count: number;
  /** The share of the rows that can get another partner. */
  movable: number;
  /** Gives each row's partner in view 2. The array is reused. */
  draw(index: number): Int32Array;
}

export function strataOf(rows: Standing[]): number[][] {
  return grouped(rows.keys(), (row) => rows[row].stratum);
}

/** A group takes its partners from one other group of its block, going round that group's rows again if it is the longer. */
export function withinBlocks(rows: Standing[], random: Random, count: number): Repairings {
  const groups = grouped(rows.keys(), (row) => rows[row].group);
  for (const members of groups) members.sort((a, b) => rows[a].stratum - rows[b].stratum);
  const blocks = grouped(groups, ([first]) => rows[first].block);
  const partners = new Int32Array(rows.length);
  return {
    count,
    movable: sum(blocks.map((block) => (block.length > 1 ? block.flat().length : 0))) / rows.length,
    draw() {
      for (const block of blocks) {
        random.permutation(block.length).forEach((other, g) => {
          for (let i = 0; i < block[g].length; i++)
            partners[block[g][i]] = block[other][i % block[other].length];
        });
      }
      return partners;
    },
  };
}

/**
 * Slides view 2 round each series. One short series gets every shift, and otherwise they are drawn at random. Series on
 * the same dates slide `together`, so that whatever befell them all on one date stays on one date.
 */
export function circularShifts(
  series: number[][],
  random: Random,
  count: number,
  together = false,
): Repairings {
  const partners = new Int32Array(series.flat().length);
  const longest = Math.max(0, ...series.map(({ length }) => length));
  const every = (together || series.length === 1) && longest - 1 <= count;
  return {
    count: every ? Math.max(0, longest - 1) : count,
    movable: 1,
    draw(index) {
      const shared = every ? index + 1 : together ? random.below(longest) : undefined;
      for (const rows of series) {
        const shift = shared ?? random.below(rows.length);
        for (let i = 0; i < rows.length; i++) partners[rows[i]] = rows[(i + shift) % rows.length];
      }
      return partners;
    },
  };
}

/** The share of all the pairings, the observed one among them, that reach the observed value. */
export function pValue(observed: number, drawn: ArrayLike<number>): number {
  let reached = 1;
  for (let i = 0; i < drawn.length; i++) if (drawn[i] >= observed - 1e-12) reached++;
  return reached / (drawn.length + 1);
}

/** The value that this share of the draws, counting the observed one among them, does not pass. */
export function quantile(values: ArrayLike<number>, share: number): number {
  return Float64Array.from(values).sort()[
    clamp(Math.round(share * (values.length + 1)) - 1, 0, values.length - 1)
  ];
}
