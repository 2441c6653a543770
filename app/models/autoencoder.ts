/**
 * A denoising autoencoder with tied weights, for pretraining one layer.
 *
 *   X̂ = s(X̃ W + b) W′        loss = ‖X̂ − X‖² + λ_a · (‖W‖² + ‖b‖²)        (eq. 14)
 */
import type { Pass, Workspace } from "../backend/backend";
import { Blocks } from "../backend/layout";
import type { Table } from "../backend/operations";
import { sum } from "../math/matrix";
import type { Evaluation } from "../optimize/problem";
import { DeviceProblem } from "./device-problem";
import { forward, type LayerShape, parameterShapes } from "./network";

export interface AutoencoderData {
  rows: number;
  clean: Table;
  noisy: Table;
}

export class Autoencoder extends DeviceProblem<Evaluation> {
  private readonly squaredErrors: Blocks;
  private readonly pass: Pass;

  /** `decay` is λ_a, which like the error is a total over the rows. */
  constructor(
    workspace: Workspace,
    { rows, clean, noisy }: AutoencoderData,
    layer: LayerShape,
    private readonly decay: number,
  ) {
    super(workspace, parameterShapes([layer]));
    this.squaredErrors = new Blocks(workspace, [[1, layer.inputs]]);
    const [weights] = this.parameters.blocks;
    const [weightGradient, biasGradient] = this.gradients.blocks;
    const code = workspace.scratch(layer.outputs);
    const error = workspace.scratch(layer.inputs);
    const delta = workspace.scratch(layer.outputs);

    this.pass = workspace.compile(rows, [
      ...forward([layer], this.parameters.blocks, [noisy, code]),
      {
        kind: "product",
        input: code,
        weights,
        transposed: true,
        plus: { factor: -1, table: clean },
        out: error,
      },
      { kind: "row-sum", input: error, squared: true, into: this.squaredErrors.blocks[0] },
      {
        kind: "product",
        input: error,
        weights,
        slope: { activation: layer.activation, output: code },
        out: delta,
      },
      // W is used twice, so its gradient has a term from the decoder and one from the encoder.
      { kind: "outer-sum", left: error, right: code, into: weightGradient },
      { kind: "outer-sum", left: noisy, right: delta, into: weightGradient },
      { kind: "row-sum", input: delta, into: biasGradient },
    ]);
  }

  async evaluate(): Promise<Evaluation> {
    await this.pass();
    // The pass leaves out the 2 that comes from differentiating a square.
    this.workspace.combine(this.gradient, 2, [[2 * this.decay, this.point]]);
    const [squaredNorm, [errors]] = await Promise.all([this.squaredNorm(), this.squaredErrors.read()]);
    return { loss: sum(errors.values) + this.decay * squaredNorm };
  }
}
