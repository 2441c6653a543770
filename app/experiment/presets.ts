export const PRESET_NAMES = ["tiny", "classroom", "paper", "best"] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

/** Recipes for split MNIST, written as a link would write them. What they leave out keeps its default. */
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
    summary: "Our highest score. Minutes on a CPU.",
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
};
