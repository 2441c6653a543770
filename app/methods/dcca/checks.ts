/** Refuses networks that cannot work, before anything is loaded. */
import { storedLength } from "../../backend/layout";
import { badInput, LabError } from "../../common/errors";
import { formatCount } from "../../common/format";
import { isConvolution } from "../../common/hidden-layers";
import { mention, say } from "../../common/wording";
import type { DataShape } from "../../data/dataset";
import { parameterShapes } from "../../models/network";
import type { CommonSettings } from "../common-settings";
import { planNetworks } from "./plan";
import { needsAdam, type DeepSettings } from "./settings";

/** The weights are one vector, which must fit WebGPU's default limit on a binding. */
const MOST_WEIGHTS = 2 ** 25;
const MOST_CONTRASTED = 4096;

function checkPictures(settings: DeepSettings, shape: DataShape): void {
  const needs = say`whole pictures: a folder of them, or an array of samples × height × width, with no pixel left out and no ${mention("pca")}`;
  const convolved = settings.hidden.flatMap((layers, view) => (layers.some(isConvolution) ? view : []));
  const table = convolved.find((view) => !shape.grids?.[view]);
  if (table !== undefined)
    throw badInput(
      say`A convolution needs ${needs}. View ${table + 1} is not that, so give it dense layers in ${mention("hidden")}${shape.grids?.some(Boolean) ? ", with a slash between the views, as in c16,128/128" : ""}.`,
    );
  if (convolved.length > 0 && settings["pretrain-iterations"] > 0)
    throw badInput(
      say`Only dense layers can be pretrained. ${mention("pretrain-iterations", "Set")} to 0, or take the convolutions out of ${mention("hidden")}.`,
    );
  if (settings.shift === 0) return;
  const sides = shape.grids?.flatMap((grid) => (grid ? [grid.height, grid.width] : [])) ?? [];
  if (sides.length === 0) throw badInput(say`A shift needs ${needs}. ${mention("shift", "Set")} to 0.`);
  if (settings.shift >= Math.min(...sides))
    throw badInput(
      say`A shift of ${settings.shift} could move a picture out of its frame. ${mention("shift", "Set")} below ${Math.min(...sides)}.`,
    );
  if (settings.optimizer === "lbfgs")
    throw badInput(
      say`Shifts are drawn afresh at each step, which L-BFGS cannot work with. ${mention("optimizer", "Set")} to adam, or ${mention("shift", "set")} to 0.`,
    );
}

export function checkNetworks(settings: DeepSettings & CommonSettings, shape: DataShape): void {
  checkPictures(settings, shape);
  const plan = planNetworks(settings, shape);
  if (settings.optimizer === "lbfgs" && needsAdam(settings))
    throw badInput(
      settings.objective === "infonce"
        ? say`InfoNCE compares every two rows of a batch, so it needs Adam. ${mention("optimizer", "Set")} to adam.`
        : say`Input noise and dropout are drawn afresh at each step, which L-BFGS cannot work with. ${mention("optimizer", "Set")} to adam, or ${mention("input-noise", "set")} and dropout to 0.`,
    );
  if (settings.objective === "infonce" && plan.batchRows > MOST_CONTRASTED)
    throw badInput(
      say`InfoNCE compares every two rows of a batch. ${mention("batch-size", "Set")} to at most ${formatCount(MOST_CONTRASTED)}.`,
    );
  if (settings.objective === "trace-norm" && settings.optimizer === "adam" && plan.batchRows <= 2 * plan.k) {
    throw badInput(
      `A batch of ${formatCount(plan.batchRows)} rows is too small for k = ${plan.k}. With no more rows than two views ` +
        `have outputs, any networks correlate perfectly within the batch, and learn nothing from it. ` +
        `Use batches of more than ${2 * plan.k} rows, ideally ${formatCount(10 * plan.k)}, a smaller k, or another objective.`,
    );
  }
  if (Math.min(...settings["deep-ridge"]) === 0) {
    throw badInput("Deep CCA needs a ridge above 0, such as 0.0001. Only linear CCA allows 0.");
  }
  if (storedLength(parameterShapes(plan.networks.flat())) > MOST_WEIGHTS) {
    throw new LabError(
      "out-of-memory",
      `These networks have ${formatCount(plan.weights)} weights, and there is memory for about ` +
        `${formatCount(MOST_WEIGHTS)}. Use fewer or narrower hidden layers.`,
    );
  }
}
