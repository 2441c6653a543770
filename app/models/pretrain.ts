/** Layer-wise pretraining (§3): each layer learns to undo noise on the outputs of the layer below. */
import type { Workspace } from "../backend/backend";
import type { Table } from "../backend/operations";
import { fitScaling, type Input } from "../data/scaling";
import type { View } from "../data/views";
import { plus } from "../math/matrix";
import { times } from "../math/products";
import { Random } from "../math/random";
import { Lbfgs } from "../optimize/lbfgs";
import { Autoencoder } from "./autoencoder";
import { forward, type LayerShape, type Parameters } from "./network";
import { asInput, upload } from "./upload";

export interface PretrainOptions {
  iterations: number;
  /** σ_a², a variance. */
  noise: number;
  /** λ_a for one row. */
  decay: number;
  /** With a row's number, these seed its noise. */
  keys: number[];
}

export interface PretrainedLayer {
  parameters: Parameters;
  /** What the layer makes of the clean input, which is the next layer's input. */
  output: Input;
}

/** Yields the loss for one row, at the start and after each iteration. */
export async function* pretrainLayer(
  workspace: Workspace,
  input: Input,
  layer: LayerShape,
  start: Parameters,
  options: PretrainOptions,
): AsyncGenerator<number, PretrainedLayer> {
  const { rows } = input.view;
  // The decoder has no bias, so it could not rebuild an input whose mean is not zero.
  const { factor } = input.scaling;
  const centred: Input = { ...input, scaling: { mean: fitScaling(input.view).mean, factor } };
  const data = {
    rows,
    clean: await upload(workspace, centred),
    noisy: await addNoise(workspace, centred, options),
  };

  const autoencoder = new Autoencoder(workspace, data, layer, options.decay * rows);
  autoencoder.parameters.write(start);
  const optimiser = await Lbfgs.start(autoencoder);
  yield optimiser.current.loss / rows;
  for (let i = 0; i < options.iterations && (await optimiser.step()); i++)
    yield optimiser.current.loss / rows;

  const code = workspace.table(rows, layer.outputs);
  await workspace.compile(rows, forward([layer], autoencoder.parameters.blocks, [data.clean, code]))();
  const output: View = { rows, cols: layer.outputs, values: await workspace.readTable(code), unit: 1 };

  // In the network the layer gets its input uncentred, so the mean moves into the bias: b − μ W.
  const [weights, bias] = await autoencoder.parameters.read();
  const mean = centred.scaling.mean.map((value, j) => (value - input.scaling.mean[j]) * factor[j]);
  return {
    parameters: [weights, plus(bias, times({ rows: 1, cols: layer.inputs, values: mean }, weights), -1)],
    output: asInput(output),
  };
}

/** L-BFGS must see the same function at every evaluation, so the noise is drawn once. */
function addNoise(workspace: Workspace, input: Input, { noise, keys }: PretrainOptions): Promise<Table> {
  const spread = Math.sqrt(noise);
  return upload(workspace, input, (row, place) => {
    const random = new Random(...keys, place);
    for (let j = 0; j < row.length; j++) row[j] += spread * random.normal();
  });
}
