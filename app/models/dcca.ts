/**
 * Deep CCA (§3): two networks, trained together to minimise
 *
 *   −corr(f₁(X₁), f₂(X₂)) + λ_b · Σ(w² + b²)        (eq. 9, with its penalty)
 *
 * or any other loss of objectives/ in place of −corr.
 */
import type { Pass, Workspace } from "../backend/backend";
import type { Block, Table } from "../backend/operations";
import { mapPair, type Pair, type ViewIndex, VIEWS } from "../common/pair";
import type { Covariances } from "./cca";
import { CovariancePasses } from "./covariances";
import { DeviceProblem } from "./device-problem";
import { backward, forward, type LayerShape, parameterShapes } from "./network";
import type { Measured, Objective } from "./objective";
import { objectiveOn, type ObjectiveOptions } from "./objectives/registry";
import type { UploadedPair } from "./upload";

export interface DccaOptions extends ObjectiveOptions {
  networks: Pair<LayerShape[]>;

  weightDecay: number;
  /** Keep every row's hidden values for the backward pass, rather than computing each chunk's again. */
  keepHidden: boolean;
}

export interface DccaEvaluation {
  loss: number;
  /** Undefined when the loss is not finite. */
  measured?: Measured;
}

export class Dcca extends DeviceProblem<DccaEvaluation> {
  private readonly objective: Objective;
  private readonly backwardPass: Pass;
  /** A scratch table as wide as each layer. */
  private readonly deltas: Pair<Table[]>;

  constructor(
    workspace: Workspace,
    { rows, tables: inputs }: UploadedPair,
    private readonly options: DccaOptions,
  ) {
    const { networks, keepHidden } = options;
    super(workspace, networks.flatMap(parameterShapes));
    this.deltas = mapPair(networks, (layers) => layers.map(({ outputs }) => workspace.scratch(outputs)));

    const tables = mapPair(networks, (layers, view) => [
      inputs[view],
      ...layers.map(({ outputs }, l) =>
        keepHidden || l === layers.length - 1 ? workspace.table(rows, outputs) : workspace.scratch(outputs),
      ),
    ]);
    const forwards = mapPair(tables, (each, view) => this.forward(view, each));
    this.objective = objectiveOn(workspace, rows, mapPair(tables, last), forwards.flat(), options);

    const topDeltas = mapPair(networks, (layers, view) => ({
      out: last(this.deltas[view]),
      slope: { activation: last(layers).activation, output: last(tables[view]) },
    }));
    this.backwardPass = workspace.compile(rows, [
      ...this.objective.gradientOperations(topDeltas),
      ...VIEWS.flatMap((view) => {
        const blocks = {
          parameters: this.ofView(this.parameters.blocks, view),
          gradients: this.ofView(this.gradients.blocks, view),
        };
        const again = keepHidden ? [] : forwards[view].slice(0, -1);
        return [...again, ...backward(networks[view], blocks, tables[view], this.deltas[view])];
      }),
    ]);
  }

  async evaluate(): Promise<DccaEvaluation> {
    const { weightDecay } = this.options;
    const [squaredNorm, measured] = await Promise.all([this.squaredNorm(), this.objective.evaluate()]);
    if (!measured) return { loss: NaN };
    await this.backwardPass();
    this.workspace.combine(this.gradient, 1, [[2 * weightDecay, this.point]]);
    return { loss: weightDecay * squaredNorm + measured.loss, measured };
  }

  /** A function that measures the covariances of the networks' outputs on other rows, at the present weights. */
  watch({ rows, tables: inputs }: UploadedPair): () => Promise<Covariances> {
    const outputs = mapPair(this.deltas, (deltas) => this.workspace.table(rows, last(deltas).cols));
    // The deltas are idle between evaluations, and are just the right widths for the hidden values.
    const produce = VIEWS.flatMap((v) =>
      this.forward(v, [inputs[v], ...this.deltas[v].slice(0, -1), outputs[v]]),
    );
    const passes = new CovariancePasses(this.workspace, rows, outputs, produce);
    return async () => (await passes.measure()).covariances;
  }

  private forward(view: ViewIndex, tables: Table[]) {
    return forward(this.options.networks[view], this.ofView(this.parameters.blocks, view), tables);
  }

  private ofView(blocks: Block[], view: ViewIndex): Block[] {
    const boundary = 2 * this.options.networks[0].length;
    return view === 0 ? blocks.slice(0, boundary) : blocks.slice(boundary);
  }
}

function last<T>(items: readonly T[]): T {
  return items[items.length - 1];
}
