import type { Gate } from "../common/gate";
import type { Pair } from "../common/pair";
import type { Features } from "../data/features";
import type { MethodDetails, MethodName } from "../methods/registry";
import type { Layer } from "../models/encoder";
import type { Settings } from "../run/settings-table";

/** One method of a run, with all that an analysis of it needs. */
export interface FittedMethod {
  method: MethodName;
  layers: Pair<Layer[]>;
  features: Features;
  settings: Settings;
  details: MethodDetails;
  gate: Gate;
}
