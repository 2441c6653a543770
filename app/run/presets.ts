const SPEECH_MODELS = ["speech-50-2", "speech-112-3", "speech-112-8"] as const;

/** Each family of presets is meant for one kind of data. */
export const PRESET_FAMILIES = {
  digits: ["tiny", "classroom", "paper", "best", "convolutional"] as const,
  quarters: ["quarters"] as const,
  noisy: ["noisy"] as const,
  speech: [...SPEECH_MODELS.map((name) => `${name}-small` as const), ...SPEECH_MODELS],
};
export const PRESET_NAMES = Object.values(PRESET_FAMILIES).flat();
export type PresetName = (typeof PRESET_NAMES)[number];

export function presetFamily(name?: string): keyof typeof PRESET_FAMILIES | undefined {
  return (Object.keys(PRESET_FAMILIES) as (keyof typeof PRESET_FAMILIES)[]).find((family) =>
    PRESET_FAMILIES[family].some((each) => each === name),
  );
}

/** The paper's DCCA-k-depth, with these hidden widths. At laptop size, it has no pretraining and fewer iterations. */
function speech(k: number, depth: number, widths: number[], small = false) {
  const hidden = widths
    .map((width) =>
      Array(depth - 1)
        .fill(width)
        .join(),
    )
    .join("/");
  const training = small
    ? { iterations: "100", gain: "1.5" }
    : { iterations: "2000", patience: "100", "pretrain-iterations": "20", gain: "1" };
  return {
    summary: `The paper's DCCA-${k}-${depth}${small ? ", narrowed for a laptop." : ". Best on a GPU."}`,
    settings: {
      method: "dcca",
      k: String(k),
      hidden,
      "deep-ridge": "0.0001",
      "weight-decay": "0.003",
      patience: "0",
      ...training,
    } as Record<string, string>,
  };
}

/** Recipes for split MNIST and for speech, written as a link would write them. What they leave out keeps its default. */
export const PRESETS: Record<PresetName, { summary: string; settings: Record<string, string> }> = {
  tiny: {
    summary: "A first look, quick on any computer.",
    settings: {
      "train-rows": "2000",
      hidden: "64",
      k: "20",
      iterations: "40",
      "weight-decay": "0.01",
      landmarks: "512",
    },
  },
  classroom: {
    summary: "Beats the paper on a fifth of its rows.",
    settings: { "train-rows": "10000", hidden: "256", k: "50", iterations: "100", "weight-decay": "0.001" },
  },
  paper: {
    summary: "The paper's network, to convergence. Best on a GPU.",
    settings: {
      hidden: "2038/1608",
      k: "50",
      iterations: "2000",
      patience: "100",
      "weight-decay": "0.0001",
      "pretrain-iterations": "20",
    },
  },
  best: {
    summary: "Our highest score with dense layers. Minutes on a CPU.",
    settings: {
      hidden: "640,640,640",
      activation: "relu",
      k: "50",
      optimizer: "adam",
      epochs: "40",
      "learning-rate": "0.003",
      "weight-decay": "0.0025",
    },
  },
  convolutional: {
    summary: "Our highest score, with convolutions. Minutes on a CPU.",
    settings: {
      hidden: "c32,c64,640",
      activation: "relu",
      k: "50",
      optimizer: "adam",
      epochs: "36",
      "batch-size": "500",
      "learning-rate": "0.003",
      "weight-decay": "0.001",
      shift: "1",
    },
  },
  noisy: {
    summary: "Ten clusters of digits form, with no labels.",
    settings: {
      hidden: "c16,c32,256",
      activation: "relu",
      k: "15",
      objective: "eckart-young",
      optimizer: "adam",
      epochs: "4",
      "batch-size": "250",
      "learning-rate": "0.003",
      "weight-decay": "0.0005",
      landmarks: "1024",
    },
  },
  quarters: {
    summary: "Four views, each a quarter of a digit.",
    settings: {
      "train-rows": "10000",
      hidden: "128,128",
      activation: "relu",
      k: "20",
      objective: "eckart-young",
      optimizer: "adam",
      epochs: "20",
      "batch-size": "250",
      "learning-rate": "0.004",
      "weight-decay": "0.001",
      landmarks: "512",
    },
  },
  "speech-50-2-small": speech(50, 2, [205, 221], true),
  "speech-112-3-small": speech(112, 3, [226, 160], true),
  "speech-112-8-small": speech(112, 8, [123, 84], true),
  "speech-50-2": speech(50, 2, [1641, 1769]),
  "speech-112-3": speech(112, 3, [1811, 1280]),
  "speech-112-8": speech(112, 8, [781, 552]),
};
