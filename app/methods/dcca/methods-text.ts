import { counted } from "../../common/format";
import { isConvolution, widthOf } from "../../common/hidden-layers";
import type { CommonSettings } from "../common-settings";
import { ofEachView, type MethodsText } from "../methods-text";
import type { Progress } from "../progress";
import { candidates, describeNoise } from "./input-noise";
import type { DeepSettings } from "./settings";
import type { DeepDetails } from "./trainer";

function objectiveOf({
  objective,
  redundancy,
  temperature,
}: DeepSettings): [string, ...MethodsText["references"]] {
  switch (objective) {
    case "trace-norm":
      return ["to maximise the total correlation of their outputs"];
    case "agreement":
      return ["only to bring partners' outputs together, which lets the outputs collapse"];
    case "eckart-young":
      return ["on the Eckart–Young loss (Chapman, Wells and Lawry Aguila, 2024)", "chapman"];
    case "barlow-twins":
      return [`on the Barlow Twins loss (Zbontar and others, 2021) with λ = ${redundancy}`, "zbontar"];
    case "vicreg":
      return [
        `on a loss after VICReg (Bardes, Ponce and LeCun, 2022) with a covariance weight of ν = ${redundancy}`,
        "bardes",
      ];
    case "infonce":
      return [
        `on the InfoNCE loss (van den Oord, Li and Vinyals, 2018) in its symmetric form (Radford and others, 2021), at a temperature of ${temperature}`,
        "oord",
        "radford",
      ];
  }
}

export function methodsText(
  settings: DeepSettings & CommonSettings,
  { inputNoise }: DeepDetails,
  { iteration, unit, bestIteration, converged }: Progress,
): MethodsText {
  const [objective, ...references] = objectiveOf(settings);
  const layers = settings.hidden.map((all) => {
    const [channels, units] = [true, false].map((kind) =>
      all
        .filter((each) => isConvolution(each) === kind)
        .map(widthOf)
        .join(", "),
    );
    return (
      [channels && `convolutions of ${channels} channels`, units && `hidden layers of ${units} units`]
        .filter(Boolean)
        .join(" and then ") || "no hidden layer"
    );
  });
  const noise = inputNoise ?? candidates(settings)[0];
  const adam = settings.optimizer === "adam";
  const optimiser = adam
    ? `Adam (Kingma and Ba, 2015), with batches of ${Math.min(settings["batch-size"], settings["train-rows"])} rows and a peak learning rate of ${settings["learning-rate"]}`
    : "L-BFGS on all the training rows";
  const [several, generalized] = [layers.length > 2, settings.objective === "trace-norm"];
  const overViews = !several
    ? ""
    : generalized
      ? " as in Deep Generalized CCA (Benton and others, 2017)"
      : ", taken over all pairs of views";
  if (several && generalized) references.push("benton");
  const sentences = [
    `Deep CCA (Andrew and others, 2013) used a network for each view, with ${ofEachView(layers)}, the ${settings.activation} activation, and ${settings.k} ${settings["output-activation"]} outputs.`,
    settings.hidden.flat().some(isConvolution) &&
      "The convolutions had a stride of 2 and zero padding, with kernels of 5 × 5 in the first and 3 × 3 after it.",
    settings.clip > 0 &&
      `Their inputs were held within ${settings.clip} training standard deviations of the mean.`,
    settings["pretrain-iterations"] > 0 &&
      `Each layer was pretrained as a denoising autoencoder for ${counted(settings["pretrain-iterations"], "iteration")}.`,
    `The networks were trained ${objective}${overViews}, with a weight decay of ${settings["weight-decay"]}, for ${counted(iteration, unit)} of ${optimiser}${converged ? ", by when they had converged" : ""}.`,
    (noise.dropout > 0 || noise.spread.some(Boolean)) &&
      `At each step the inputs had Gaussian noise of standard deviation ${ofEachView(noise.spread)}, and dropout of ${noise.dropout}.`,
    settings.shift > 0 &&
      `In the first three quarters of the epochs, each training picture was moved at random by up to ${counted(settings.shift, "pixel")}.`,
    inputNoise?.trials &&
      `Of ${inputNoise.trials.length} settings that were tried, ${describeNoise(inputNoise)} scored best on the dev rows.`,
    bestIteration !== undefined &&
      `The weights of ${unit} ${bestIteration} scored best on the dev rows, and were kept.`,
    `A linear CCA of the outputs, with a ridge of ${ofEachView(settings["deep-ridge"])}, gave the components.`,
  ];
  return {
    text: sentences.filter(Boolean).join(" "),
    references: ["andrew", ...references, ...(adam ? (["kingma"] as const) : [])],
  };
}
