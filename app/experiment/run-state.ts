import type { Pair } from "../common/pair";
import type { Matrix } from "../math/matrix";
import type { Layer } from "../models/encoder";
import type { Parameters } from "../models/network";
import type { Method } from "./methods";
import type { Report } from "./report";

export interface Snapshot {
  iteration: number;
  weights: Parameters;
  /** View 1's final projection, which later ones follow in sign. */
  directions?: Matrix;
}

/** All that it takes to use a run, or to go on with it. It is plain data on the host, so it outlives a failed device. */
export interface RunState {
  report: Report;
  /** For each view. Deep CCA's are those of the weights that `report.deep` scores. */
  encoders: Partial<Record<Method, Pair<Layer[]>>>;
  /** The last weights that were scored. */
  kept?: Snapshot;
  /** With patience, those that scored best on dev rows. */
  best?: Snapshot & { total: number };
  /** The iteration at which the run was last continued. Adam's rate rises and falls again from there. */
  continuedAt: number;
}
