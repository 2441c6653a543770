import { expect, test } from "vitest";
import { onEachBackend, rowsOf, tableOf } from "../../tests/backends";
import { expectClose, fromRows, randomMatrix } from "../../tests/matrices";
import autoencoder from "../../tests/reference/autoencoder.json";
import convolution from "../../tests/reference/convolution.json";
import network from "../../tests/reference/network.json";
import objectives from "../../tests/reference/objective.json";
import losses from "../../tests/reference/objectives.json";
import several from "../../tests/reference/views.json";
import { Blocks } from "../backend/layout";
import { patchCount } from "../math/patches";
import { encoderOf, outputsOf } from "./encoder";
import { eachPair, mapInTurn } from "../common/views";
import { scaled, sum, transpose } from "../math/matrix";
import { Random } from "../math/random";
import { atOnce } from "../math/steps";
import { Autoencoder } from "./autoencoder";
import { covariancesOfRows } from "./covariances";
import { Dcca } from "./dcca";
import { componentsInSteps, pairCorrelations } from "./multiset";
import { backward, forward, gatheringsFor, layerShapes, parameterShapes } from "./network";
import { objectiveOn } from "./objectives/registry";

const TOLERANCE = 1e-4;
const parametersOf = (layers) => layers.flatMap(({ w, b }) => [transpose(fromRows(w)), fromRows([b])]);

/** The reference puts the channels first, and the lab puts them last. */
const channelsLast = (grids) =>
  fromRows(
    grids.map((grid) => grid[0].flatMap((line, y) => line.flatMap((_, x) => grid.map((map) => map[y][x])))),
  );
const filtersOf = (w, b) => [transpose(channelsLast(w)), fromRows([b])];
const CONVOLUTIONS = layerShapes([{ height: 9, width: 6, channels: 3 }, "c5", "c6"], "relu", "relu");
const FILTERS = convolution.layers.flatMap(({ w, b }) => filtersOf(w, b));

test("convolutions in float64 give the reference's maps", () => {
  expectClose(
    outputsOf(encoderOf(CONVOLUTIONS, FILTERS), channelsLast(convolution.pictures))[1].values,
    channelsLast(convolution.output),
    1e-7,
  );
});

onEachBackend("float64 reference values", (context) => {
  test("convolutions, forward and back", async () => {
    const workspace = context.open(16);
    const [parameters, gradients] = [
      Blocks.holding(workspace, FILTERS),
      new Blocks(workspace, parameterShapes(CONVOLUTIONS)),
    ];
    const maps = () =>
      CONVOLUTIONS.map((layer) => workspace.table(3, layer.outputs, patchCount(layer.convolution)));
    const [tables, deltas] = [
      [await tableOf(workspace, channelsLast(convolution.pictures)), ...maps()],
      maps(),
    ];
    const [output, upstream] = [convolution.output, convolution.upstream].map(channelsLast);
    await workspace.fill(deltas[1], (_first, _count, floats, stride) =>
      upstream.values.forEach(
        (value, i) => (floats[Math.floor(i / 6) * stride + (i % 6)] = output.values[i] > 0 ? value : 0),
      ),
    );
    const gatherings = gatheringsFor(workspace, CONVOLUTIONS);
    await workspace.compile(3, [
      ...forward(CONVOLUTIONS, parameters.blocks, tables, gatherings),
      ...backward(
        CONVOLUTIONS,
        { parameters: parameters.blocks, gradients: gradients.blocks },
        tables,
        deltas,
        gatherings,
      ),
    ])();
    expectClose(await workspace.readTable(tables[2]), output, TOLERANCE);
    const expected = convolution.layers.flatMap(({ dw, db }) => filtersOf(dw, db));
    (await gradients.read()).forEach(({ values }, i) => expectClose(values, expected[i], TOLERANCE));
  });

  test.each(objectives)("objective: $name", async (reference) => {
    const workspace = context.open(16);
    const { rows, tables } = await rowsOf(workspace, [fromRows(reference.h1), fromRows(reference.h2)]);
    const objective = objectiveOn(workspace, rows, tables, [], { ridge: [reference.r1, reference.r2] });
    const gradients = tables.map(({ cols }) => ({ out: workspace.table(rows, cols) }));
    const { loss, components } = await objective.evaluate();
    await workspace.compile(rows, objective.gradientOperations(gradients))();

    expectClose([-loss], [reference.correlation], TOLERANCE);
    expectClose(components.values, reference.singularValues, TOLERANCE);
    expectClose(
      await workspace.readTable(gradients[0].out),
      scaled(fromRows(reference.gradient1), -1),
      TOLERANCE,
    );
    expectClose(
      await workspace.readTable(gradients[1].out),
      scaled(fromRows(reference.gradient2), -1),
      TOLERANCE,
    );
  });

  test.each(losses.cases)("loss: $objective", async ({ objective: name, loss, gradient1, gradient2 }) => {
    const workspace = context.open(16);
    const { rows, tables } = await rowsOf(workspace, [fromRows(losses.h1), fromRows(losses.h2)]);
    const objective = objectiveOn(workspace, rows, tables, [], {
      ...losses,
      objective: name,
      ridge: [losses.ridge, losses.ridge],
    });
    const gradients = tables.map(({ cols }) => ({ out: workspace.table(rows, cols) }));
    expectClose([(await objective.evaluate()).loss], [loss], TOLERANCE);
    await workspace.compile(rows, objective.gradientOperations(gradients))();
    for (const [view, expected] of [gradient1, gradient2].entries())
      expectClose(await workspace.readTable(gradients[view].out), fromRows(expected), TOLERANCE);
  });

  test.each([
    [2, false],
    [3, false],
    [4, true],
  ])("eckart-young's gradient of %i views is the same when the back end forms it", async (views, guided) => {
    const [workspace, random] = [context.open(16), new Random(1)];
    const { rows, tables } = await rowsOf(
      workspace,
      Array.from({ length: views }, () => randomMatrix(random, 37, 5)),
    );
    const [onHost, onDevice] = await mapInTurn([false, true], async (gradientOnly) => {
      const objective = objectiveOn(workspace, rows, tables, [], {
        objective: "eckart-young",
        ridge: [],
        guided,
        gradientOnly,
      });
      const gradients = tables.map(({ cols }) => ({ out: workspace.table(rows, cols) }));
      await objective.evaluate();
      await workspace.compile(rows, objective.gradientOperations(gradients))();
      return mapInTurn(gradients, ({ out }) => workspace.readTable(out));
    });
    onDevice.forEach((gradient, view) => expectClose(gradient, onHost[view], TOLERANCE));
  });

  test.each(several.losses.cases)(
    "loss of four views: $objective",
    async ({ objective: name, loss, gradients }) => {
      const workspace = context.open(16);
      const { rows, tables } = await rowsOf(workspace, several.losses.outputs.map(fromRows));
      const objective = objectiveOn(workspace, rows, tables, [], {
        objective: name,
        ridge: tables.map(() => several.losses.ridge),
      });
      const targets = tables.map(({ cols }) => ({ out: workspace.table(rows, cols) }));
      expectClose([(await objective.evaluate()).loss], [loss], TOLERANCE);
      await workspace.compile(rows, objective.gradientOperations(targets))();
      for (const [view, expected] of gradients.entries())
        expectClose(await workspace.readTable(targets[view].out), fromRows(expected), TOLERANCE);
    },
  );

  test.each(["barlow-twins", "vicreg", "infonce", "agreement"])(
    "%s of three views is its mean over the pairs",
    async (name) => {
      const workspace = context.open(32);
      async function evaluated(views) {
        const { rows, tables } = await rowsOf(workspace, views);
        const objective = objectiveOn(workspace, rows, tables, [], {
          ...losses,
          objective: name,
          ridge: views.map(() => losses.ridge),
        });
        const targets = tables.map(({ cols }) => ({ out: workspace.table(rows, cols) }));
        const { loss } = await objective.evaluate();
        await workspace.compile(rows, objective.gradientOperations(targets))();
        return { loss, gradients: await mapInTurn(targets, ({ out }) => workspace.readTable(out)) };
      }
      const views = several.losses.outputs.slice(0, 3).map(fromRows);
      const [whole, pairs] = [await evaluated(views), await mapInTurn(eachPair(views), evaluated)];
      expectClose([whole.loss], [sum(pairs.map(({ loss }) => loss)) / 3], TOLERANCE);
      const [first, second] = [pairs[0].gradients[1], pairs[2].gradients[0]];
      expectClose(
        whole.gradients[1],
        first.map((each, i) => (each + second[i]) / 3),
        TOLERANCE,
      );
    },
  );

  async function evaluateNetwork(chunkRows, keepHidden) {
    const workspace = context.open(chunkRows);
    const networks = network.layers.map((layers) =>
      layerShapes([layers[0].w[0].length, ...layers.map(({ b }) => b.length)], "cube-root", "cube-root"),
    );
    const options = {
      networks,
      ridge: [network.r1, network.r2],
      weightDecay: network.weightDecay,
      keepHidden,
    };
    const model = new Dcca(
      workspace,
      await rowsOf(workspace, [fromRows(network.x1), fromRows(network.x2)]),
      options,
    );
    model.parameters.write(parametersOf(network.layers.flat()));
    return { ...(await model.evaluate()), gradients: await model.gradients.read() };
  }

  test.each([4, 12, 44, 64])(
    "network: the same loss and gradient in chunks of %i rows",
    async (chunkRows) => {
      const { loss, measured, gradients } = await evaluateNetwork(chunkRows, true);
      expectClose([loss, -measured.loss], [network.loss, network.correlation], TOLERANCE);
      parametersOf(network.gradients.flat()).forEach((expected, i) =>
        expectClose(gradients[i], expected, TOLERANCE),
      );
    },
  );

  test("network: computing hidden values again gives exactly the gradient of keeping them", async () => {
    expect((await evaluateNetwork(12, false)).gradients).toEqual((await evaluateNetwork(12, true)).gradients);
  });

  test("autoencoder", async () => {
    const workspace = context.open(12);
    const [clean, noisy] = [fromRows(autoencoder.x), fromRows(autoencoder.noisy)];
    const data = {
      rows: clean.rows,
      clean: await tableOf(workspace, clean),
      noisy: await tableOf(workspace, noisy),
    };
    const layer = { inputs: clean.cols, outputs: autoencoder.b.length, activation: "cube-root" };
    const model = new Autoencoder(workspace, data, layer, autoencoder.decay);
    model.parameters.write(parametersOf([autoencoder]));

    expectClose([(await model.evaluate()).loss], [autoencoder.loss], TOLERANCE);
    const gradients = await model.gradients.read();
    parametersOf([{ w: autoencoder.gradientW, b: autoencoder.gradientB }]).forEach((expected, i) =>
      expectClose(gradients[i], expected, TOLERANCE),
    );
  });
});

test.each(several.linear.cases)(
  "linear CCA of three views, with a ridge of $ridge",
  ({ ridge, objective, pairs }) => {
    const views = several.linear.views.map(fromRows);
    const covariances = covariancesOfRows(views, [...Array(views[0].rows).keys()]);
    const { weights, values } = atOnce(componentsInSteps(covariances, [ridge, ridge, ridge], 3));
    expectClose(values, objective, 1e-7);
    pairCorrelations(weights, covariances).forEach((each, pair) =>
      expectClose(each, pairs[pair].correlations, 1e-7),
    );
  },
);
