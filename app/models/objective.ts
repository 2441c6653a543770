/** An objective on a back end. It knows the tables of outputs, and nothing of the networks that fill them. */

import type { Workspace } from "../backend/backend";
import type { Operation, Product, Table } from "../backend/operations";
import type { Views } from "../common/views";
import type { Components, ViewCovariances } from "./multiset";

/** `produce` fills `outputs`, which have so many rows. */
export interface Outputs {
  workspace: Workspace;
  rows: number;
  outputs: Views<Table>;
  produce: Operation[];
}

export interface Measured {
  /** An objective that was asked only for its gradient may have none. */
  loss?: number;
  covariances?: ViewCovariances;
  components?: Components;
}

export interface Objective {
  /** Measures the loss, and readies `gradientOperations`. Undefined if the outputs are not finite. */
  evaluate(): Promise<Measured | undefined>;
  /** Operations that put the loss's gradient with respect to each view's outputs, times `slope`, in `out`. */
  gradientOperations(targets: Views<Pick<Product, "out" | "slope">>): Operation[];
}
