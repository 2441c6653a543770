/** One evaluation of Deep CCA in a peer library: the lab's algorithm, with the lab's own float64 step. */
import { chunksOf } from "../../app/backend/layout";
import { BOTH_VIEWS, mapPair } from "../../app/common/pair";
import { twoOf } from "../../app/common/views";
import { writeScaled } from "../../app/data/scaling";
import { at, matrixOf, scaled, sum, transpose, type Matrix } from "../../app/math/matrix";
import { canonicalPairs } from "../../app/models/cca";
import { covarianceGradient } from "../../app/models/correlation";
import type { LayerShape } from "../../app/models/network";
import type { Peer } from "./peer";
import { layerStages, timesSlope, type Variant } from "./peer-layers";
import type { Entry, EvaluationProblem } from "./problems";

const ROWS_FOR_ONE_MEAN = 20_000;

function stagesFor<T>(peer: Peer<T>, last: LayerShape, rows: number, decay: number) {
  const { stage, matmul, add, sub, mul, div, sumRows, sumAll } = peer;

  return {
    mean: stage((...chunks) => [
      div(
        chunks.map(sumRows).reduce((a, b) => add(a, b)),
        rows,
      ),
    ]),
    centre: stage((h, mean) => [sub(h, mean)]),
    moments: stage((h1, h2) => [matmul(h1, h1, "a"), matmul(h2, h2, "a"), matmul(h1, h2, "a")]),
    total: stage((...parts) => [parts.length > 1 ? parts.reduce((a, b) => add(a, b)) : mul(parts[0], 1)]),
    top: stage((own, other, onOwn, onOther, y) => [
      timesSlope(peer, last, add(matmul(own, onOwn), matmul(other, onOther)), y),
    ]),

    penalty: stage((w) => [mul(w, 2 * decay)]),
    squares: stage((...arrays) => [arrays.map((a) => sumAll(mul(a, a))).reduce((a, b) => add(a, b))]),
  };
}

export function peerEvaluation<T>(peer: Peer<T>, problem: EvaluationProblem, variant: Variant): Entry {
  const { inputs, networks, ridge, weightDecay, weights } = problem;
  const { rows } = inputs[0].view;
  const wide = (size: number) => (size === 1 ? 1 : Math.ceil(size / variant.pad) * variant.pad);
  const upload = (a: Matrix) => {
    const { values } = matrixOf(wide(a.rows), wide(a.cols), (i, j) =>
      i < a.rows && j < a.cols ? at(a, i, j) : 0,
    );
    return peer.array(Float32Array.from(values), wide(a.rows), wide(a.cols));
  };
  const download = async (a: T, height: number, width: number) => {
    const values = await peer.read(a);
    return matrixOf(height, width, (i, j) => values[i * wide(width) + j]);
  };
  const chunks = chunksOf(rows, variant.chunkRows).map(({ first, count }) =>
    mapPair(twoOf(inputs), (input) => {
      const values = new Float32Array(count * wide(input.view.cols));
      writeScaled(input, first, count, values, wide(input.view.cols));
      return peer.array(values, count, wide(input.view.cols));
    }),
  );
  const parameters = weights.map(upload);
  const slot = (view: number, layer: number) => 2 * (view * networks[0].length + layer);
  const k = weights[weights.length - 1].cols;
  const stages = stagesFor(peer, networks[0].at(-1)!, rows, weightDecay);
  const ofLayers = networks[0].map((layer, l) => layerStages(peer, variant, layer, networks[0][l - 1]));
  let [loss, gradient]: [number, T[]] = [NaN, []];

  /** Calls a stage, and frees its first argument. */
  function consuming(stage: (...arrays: T[]) => T[], ...arrays: T[]): T {
    const [result] = stage(...arrays);
    peer.dispose([arrays[0]]);
    return result;
  }

  async function run() {
    const made: T[] = [];
    const hold = (arrays: T[]) => (made.push(...arrays), arrays);
    const values = chunks.map((chunk) =>
      mapPair(chunk, (x, view) => {
        const layers = [x];
        networks[view].forEach((_, l) => {
          const operands = [layers[l], ...parameters.slice(slot(view, l), slot(view, l) + 2)];
          layers.push(
            ...hold(
              variant.fused
                ? ofLayers[l].whole(...operands)
                : [consuming(ofLayers[l].activate, ...ofLayers[l].linear(...operands))],
            ),
          );
        });
        return layers;
      }),
    );
    const outputs = values.map((chunk) => mapPair(chunk, (layers) => layers[layers.length - 1]));
    const centre = (pairs: (readonly T[])[]) => {
      const means = BOTH_VIEWS.map((view) => hold(stages.mean(...pairs.map((chunk) => chunk[view])))[0]);
      return pairs.map((chunk) => chunk.map((h, view) => hold(stages.centre(h, means[view]))[0]));
    };
    // A float32 mean of this many rows leaves a remainder that swamps the biases' gradient, which nearly cancels.
    const centred = rows > ROWS_FOR_ONE_MEAN ? centre(centre(outputs)) : centre(outputs);
    const parts = centred.map((chunk) => hold(stages.moments(...chunk)));
    const [[squares], first, second, cross] = await Promise.all([
      peer.read(hold(stages.squares(...parameters))[0]).then((each) => Array.from(each)),
      ...[0, 1, 2].map(async (m) => {
        const [moment] = hold(stages.total(...parts.map((part) => part[m])));
        return scaled(await download(moment, k, k), 1 / (rows - 1));
      }),
    ]);

    const pairs = canonicalPairs({ first, second, cross, noise: 1e-5 }, twoOf(ridge));
    const slopes = covarianceGradient(pairs);
    const factors = mapPair(slopes.within, (own, view) =>
      hold(
        [scaled(own, 2), view === 0 ? transpose(slopes.cross) : slopes.cross].map((a) =>
          upload(scaled(a, -1 / (rows - 1))),
        ),
      ),
    );

    const terms = parameters.map((each) => hold(stages.penalty(each)));
    values.forEach((chunk, c) => {
      for (const view of BOTH_VIEWS) {
        let [delta] = stages.top(centred[c][view], centred[c][1 - view], ...factors[view], outputs[c][view]);
        for (let l = networks[view].length - 1; l >= 0; l--) {
          hold(ofLayers[l].gradients(chunk[view][l], parameters[slot(view, l)], delta)).forEach((term, i) =>
            terms[slot(view, l) + i].push(term),
          );
          if (l > 0) delta = consuming(ofLayers[l].down, delta, parameters[slot(view, l)], chunk[view][l]);
        }
        peer.dispose([delta]);
      }
    });
    peer.dispose(gradient);
    gradient = terms.map((each) => stages.total(...each)[0]);
    loss = weightDecay * squares - sum(pairs.values);
    await peer.read(hold(stages.squares(...gradient))[0]);
    peer.dispose(made);
  }

  return {
    run,
    async answer() {
      const matrices = await Promise.all(
        gradient.map((a, i) => download(a, weights[i].rows, weights[i].cols)),
      );
      return [[loss], ...matrices.map(({ values }) => values)];
    },
    dispose: () => peer.dispose([...chunks.flat(), ...parameters, ...gradient]),
    details: () => ({
      variant: `padded to ${variant.pad}, ${variant.root} root${variant.fused ? " fused" : ""}, chunks of ${variant.chunkRows}`,
    }),
  };
}
