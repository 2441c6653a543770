/** The arithmetic that an optimiser needs. The vectors themselves can live anywhere, such as on a GPU. */
export interface VectorSpace<V> {
  create(): V;
  /** Vectors that are used many at a time. None is ever combined into another of them. */
  bank(count: number): V[];
  /** target ← keep · target + Σ factor · vector. */
  combine(target: V, keep: number, terms: readonly (readonly [number, V])[]): void;
  dots(pairs: readonly (readonly [V, V])[]): Promise<number[]>;
}

export interface Evaluation {
  loss: number;
}

export interface Problem<V, E extends Evaluation> {
  readonly space: VectorSpace<V>;
  /** The optimiser moves this. */
  readonly point: V;
  /** `evaluate` leaves the gradient here, provided that the loss is finite. */
  readonly gradient: V;
  /** The rounding error of a loss, as a share of it. */
  readonly precision: number;
  evaluate(): Promise<E>;
}
