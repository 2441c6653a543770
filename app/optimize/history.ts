import type { VectorSpace } from "./problem";

/** A step s and the change y in the gradient over it, with the inner products that the recursion needs. */
interface Update<V> {
  s: V;
  y: V;
  sg: number;
  yg: number;
  /** Products with the y of this update and of each later one, oldest first. */
  sy: number[];
  yy: number[];
}

/**
 * The memory of L-BFGS. A direction is a combination of the gradient and the stored vectors, so the two-loop
 * recursion can run on their inner products alone. Those can be read together with the slope, in place of two readbacks for each update.
 */
export class History<V> {
  private updates: Update<V>[] = [];
  private readonly unused: { s: V; y: V }[];
  private gg = 0;

  constructor(
    private readonly space: VectorSpace<V>,
    private readonly gradient: V,
    size: number,
  ) {
    const bank = space.bank(2 * size);
    this.unused = Array.from({ length: size }, (_, i) => ({ s: bank[2 * i], y: bank[2 * i + 1] }));
  }

  get isEmpty(): boolean {
    return this.updates.length === 0;
  }

  /** Forgets every update, so that the next direction is the steepest. */
  async restart(): Promise<void> {
    this.unused.push(...this.updates.splice(0));
    [this.gg] = await this.space.dots([[this.gradient, this.gradient]]);
  }

  /**
   * Works out what `add` needs to know of the step that has just led to the present gradient, and the slope there.
   * The step may yet be rejected. Either way, a full memory gives up its oldest update to make room.
   */
  async measure(step: number, direction: V, oldGradient: V): Promise<{ slope: number; dots: number[] }> {
    const { space, gradient: g, updates, unused } = this;
    if (unused.length === 0) unused.push(...updates.splice(0, 1));
    const { s, y } = unused[unused.length - 1];
    space.combine(s, 0, [[step, direction]]);
    space.combine(y, 0, [
      [1, g],
      [-1, oldGradient],
    ]);
    const pairs = [...updates, { s, y }].flatMap((update): [V, V][] => [
      [update.s, g],
      [update.y, g],
      [update.s, y],
      [update.y, y],
    ]);
    const dots = await space.dots([...pairs, [g, g], [g, direction]]);
    return { slope: dots[dots.length - 1], dots };
  }

  /** Takes in the step that was last measured. */
  add(dots: number[]): void {
    const { updates } = this;
    const { s, y } = this.unused.pop()!;
    updates.push({ s, y, sg: 0, yg: 0, sy: [], yy: [] });
    this.gg = dots[4 * updates.length];
    // Without positive curvature along the step, the update would make directions point uphill.
    const usable = dots[4 * updates.length - 2] > 0;
    if (!usable) this.unused.push(...updates.splice(-1));
    updates.forEach((update, index) => {
      const [sg, yg, sy, yy] = dots.slice(4 * index);
      Object.assign(update, { sg, yg });
      if (!usable) return;
      update.sy.push(sy);
      update.yy.push(yy);
    });
  }

  /** Writes −H · g into `direction`, and returns the slope along it. With no updates, it has unit length. */
  direct(direction: V): number {
    const { updates } = this;
    const newest = updates.at(-1);
    const scale = newest ? newest.sy[0] / newest.yy[0] : 1 / Math.sqrt(this.gg || 1);
    const sy = (i: number, j: number) => updates[i].sy[j - i];
    const yy = (i: number, j: number) => updates[Math.min(i, j)].yy[Math.abs(j - i)];

    // First loop: q = g − Σ αⱼ yⱼ.
    const alpha = updates.map(() => 0);
    for (let i = updates.length - 1; i >= 0; i--) {
      let sq = updates[i].sg;
      for (let j = i + 1; j < updates.length; j++) sq -= alpha[j] * sy(i, j);
      alpha[i] = sq / sy(i, i);
    }
    // Second loop: H · g = scale · q + Σ (αⱼ − βⱼ) sⱼ.
    const along = updates.map(() => 0);
    for (let i = 0; i < updates.length; i++) {
      let yr = scale * alpha.reduce((yq, each, j) => yq - each * yy(i, j), updates[i].yg);
      for (let j = 0; j < i; j++) yr += along[j] * sy(j, i);
      along[i] = alpha[i] - yr / sy(i, i);
    }

    const terms = updates.flatMap(({ s, y }, i): [number, V][] => [
      [scale * alpha[i], y],
      [-along[i], s],
    ]);
    this.space.combine(direction, 0, [[-scale, this.gradient], ...terms]);
    return updates.reduce(
      (slope, { sg, yg }, i) => slope + scale * alpha[i] * yg - along[i] * sg,
      -scale * this.gg,
    );
  }
}
