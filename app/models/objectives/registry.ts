import type { Workspace } from "../../backend/backend";
import type { Operation, Table } from "../../backend/operations";
import type { Views } from "../../common/views";
import { covarianceObjective } from "../covariance-objective";
import type { Objective } from "../objective";
import { outputObjective } from "../output-objective";
import { agreement } from "./agreement";
import { barlowTwins } from "./barlow-twins";
import { eckartYoung, eckartYoungGradient } from "./eckart-young";
import { infonce } from "./infonce";
import { meanOverPairs, type LossOptions } from "./loss";
import type { ObjectiveName } from "./names";
import { traceNorm } from "./trace-norm";
import { vicreg } from "./vicreg";

export interface ObjectiveOptions extends Pick<LossOptions, "ridge">, Partial<Omit<LossOptions, "ridge">> {
  /** The paper's, unless it is given. */
  objective?: ObjectiveName;
  /** Whether the loss itself can go unmeasured. */
  gradientOnly?: boolean;
}

const OF_COVARIANCES = {
  "trace-norm": traceNorm,
  "eckart-young": eckartYoung,
  "barlow-twins": meanOverPairs(barlowTwins),
  vicreg: meanOverPairs(vicreg),
  agreement: meanOverPairs(agreement),
};

export function objectiveOn(
  workspace: Workspace,
  rows: number,
  outputs: Views<Table>,
  produce: Operation[],
  {
    objective = "trace-norm",
    ridge,
    redundancy = 1,
    temperature = 0.1,
    guided,
    gradientOnly,
  }: ObjectiveOptions,
): Objective {
  const site = { workspace, rows, outputs, produce };
  const options = { ridge, redundancy, temperature, guided };
  if (objective === "eckart-young" && gradientOnly) return eckartYoungGradient(site, guided);
  return objective === "infonce"
    ? outputObjective(site, (values) => infonce(values, options))
    : covarianceObjective(site, (covariances) => OF_COVARIANCES[objective](covariances, options));
}
