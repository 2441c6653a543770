/** A hidden layer as users write it: a dense layer's width, or as in `c16`, a convolution's channels. */
export type HiddenLayer = number | `c${number}`;

export const isConvolution = (layer: HiddenLayer) => typeof layer === "string";

/** Its units, or its channels. */
export const widthOf = (layer: HiddenLayer) => (isConvolution(layer) ? Number(layer.slice(1)) : layer);

export const withWidth = (layer: HiddenLayer, width: number): HiddenLayer =>
  isConvolution(layer) ? `c${width}` : width;
