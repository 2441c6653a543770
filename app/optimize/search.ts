/**
 * A derivative-free search for small budgets, after dynamically dimensioned search (Tolson and Shoemaker, 2007).
 * Each trial changes some coordinates of the best point so far: many at first, and fewer as the budget runs out.
 * A change that helped is tried again, and one that harmed is tried backwards.
 */
import type { Random } from "../math/random";

/** As shares of the whole range, at the first trial and at the last. */
const SPREAD = { first: 0.25, last: 0.06 };
/** How often the coordinates of a group move as one. */
const TOGETHER = 0.7;

/** A point is a list of groups of coordinates, each from 0 to 1. */
export type Candidate = number[][];

export class Search {
  private best: { point: Candidate; score: number };
  private last: Candidate;
  private nextMove: Candidate | undefined;
  private repeating = false;
  private trials = 0;

  constructor(
    start: Candidate,
    private readonly budget: number,
    private readonly random: Random,
  ) {
    this.best = { point: start, score: -Infinity };
    this.last = start;
  }

  propose(): Candidate {
    this.repeating = this.nextMove !== undefined;
    const move = this.nextMove ?? this.randomMove();
    this.nextMove = undefined;
    this.last = this.best.point.map((group, i) =>
      group.map((x, j) => Math.min(1, Math.max(0, x + move[i][j]))),
    );
    return this.last;
  }

  /** Takes any point's score, proposed or not. A failure scores −∞. */
  tell(point: Candidate, score: number): void {
    this.trials++;
    const better = score > this.best.score;
    const sign = better ? 1 : this.repeating ? 0 : -1;
    if (point === this.last && sign !== 0 && this.trials > 1)
      this.nextMove = point.map((group, i) => group.map((x, j) => sign * (x - this.best.point[i][j])));
    if (better) this.best = { point, score };
  }

  private randomMove(): Candidate {
    const { random } = this;
    const spent = Math.min(1, this.trials / this.budget);
    const spread = SPREAD.first * (SPREAD.last / SPREAD.first) ** spent;
    const chance = 1 - Math.log(1 + this.trials) / Math.log(1 + this.budget);
    const always = random.below(this.best.point.length);
    return this.best.point.map((group, i) => {
      const moves = i === always || random.uniform() < chance;
      const shared = random.uniform() < TOGETHER ? random.normal() : undefined;
      return group.map(() => (moves ? spread * (shared ?? random.normal()) : 0));
    });
  }
}
