/**
 * Deep CCA (§3): a network for each view, trained together to minimise
 *
 *   −corr(f₁(X₁), f₂(X₂)) + λ_b · Σ(w² + b²)        (eq. 9, with its penalty)
 *
 * or any other loss of objectives/ in place of −corr.
 */
import type { Pass, Workspace } from "../backend/backend";
import type { Table } from "../backend/operations";
import type { ViewIndex, Views } from "../common/views";
import { patchCount } from "../math/patches";
import { CovariancePasses } from "./covariances";
import { DeviceProblem } from "./device-problem";
import type { ViewCovariances } from "./multiset";
import {
  backward,
  forward,
  gatheringsFor,
  parameterShapes,
  parametersOf,
  type Gathering,
  type LayerShape,
} from "./network";
import type { Measured, Objective } from "./objective";
import { objectiveOn, type ObjectiveOptions } from "./objectives/registry";
import type { UploadedViews } from "./upload";

export interface DccaOptions extends ObjectiveOptions {
  networks: Views<LayerShape[]>;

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
  private readonly deltas: Views<Table[]>;
  private readonly gatherings: Views<Gathering[]>;

  constructor(
    workspace: Workspace,
    { rows, tables: inputs }: UploadedViews,
    private readonly options: DccaOptions,
  ) {
    const { networks, keepHidden } = options;
    super(workspace, networks.flatMap(parameterShapes));
    this.deltas = networks.map((layers) =>
      layers.map(({ outputs, convolution }) => workspace.scratch(outputs, patchCount(convolution))),
    );
    this.gatherings = networks.map((layers) => gatheringsFor(workspace, layers));

    const tables = networks.map((layers, view) => [
      inputs[view],
      ...this.deltas[view].map(({ cols, positions }, l) =>
        keepHidden || l === layers.length - 1
          ? workspace.table(rows, cols, positions)
          : workspace.scratch(cols, positions),
      ),
    ]);
    const forwards = tables.map((each, view) => this.forward(view, each));
    this.objective = objectiveOn(workspace, rows, tables.map(last), forwards.flat(), options);

    const topDeltas = networks.map((layers, view) => ({
      out: last(this.deltas[view]),
      slope: { activation: last(layers).activation, output: last(tables[view]) },
    }));
    this.backwardPass = workspace.compile(rows, [
      ...this.objective.gradientOperations(topDeltas),
      ...networks.flatMap((layers, view) => {
        const blocks = {
          parameters: parametersOf(networks, this.parameters.blocks, view),
          gradients: parametersOf(networks, this.gradients.blocks, view),
        };
        const again = keepHidden ? [] : forwards[view].slice(0, -1);
        return [
          ...again,
          ...backward(layers, blocks, tables[view], this.deltas[view], this.gatherings[view]),
        ];
      }),
    ]);
  }

  async evaluate(): Promise<DccaEvaluation> {
    const { weightDecay } = this.options;
    const [squaredNorm, measured] = await Promise.all([this.squaredNorm(), this.objective.evaluate()]);
    if (!measured) return { loss: NaN };
    await this.backpropagate();
    return { loss: weightDecay * squaredNorm + measured.loss!, measured };
  }

  /** As `evaluate`, for an optimiser that needs no loss. False if it is known not to be finite. */
  async findGradient(): Promise<boolean> {
    const measured = await this.objective.evaluate();
    if (!measured || !Number.isFinite(measured.loss ?? 0)) return false;
    await this.backpropagate();
    return true;
  }

  private async backpropagate(): Promise<void> {
    await this.backwardPass();
    this.workspace.combine(this.gradient, 1, [[2 * this.options.weightDecay, this.point]]);
  }

  /** A function that measures the covariances of the networks' outputs on other rows, at the present weights. */
  watch({ rows, tables: inputs }: UploadedViews): () => Promise<ViewCovariances> {
    const outputs = this.deltas.map((deltas) => this.workspace.table(rows, last(deltas).cols));
    // The deltas are idle between evaluations, and are just the right widths for the hidden values.
    const produce = inputs.flatMap((input, v) =>
      this.forward(v, [input, ...this.deltas[v].slice(0, -1), outputs[v]]),
    );
    const passes = new CovariancePasses(this.workspace, rows, outputs, produce);
    return async () => (await passes.measure()).covariances;
  }

  private forward(view: ViewIndex, tables: Table[]) {
    const { networks } = this.options;
    return forward(
      networks[view],
      parametersOf(networks, this.parameters.blocks, view),
      tables,
      this.gatherings[view],
    );
  }
}

function last<T>(items: readonly T[]): T {
  return items[items.length - 1];
}
