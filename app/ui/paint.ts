import { themeColour } from "./theme";

/** Draws each value as the opacity of its colour. */
export function paint(
  canvas: HTMLCanvasElement | null,
  values: ArrayLike<number>,
  colourOf: (value: number, cell: number) => string,
): void {
  const context = canvas?.getContext("2d");
  if (!canvas || !context) return;
  let name = "";
  context.clearRect(0, 0, canvas.width, canvas.height);
  for (let cell = 0; cell < values.length; cell++) {
    if (Math.abs(values[cell]) < 0.01) continue;
    context.globalAlpha = Math.min(1, Math.abs(values[cell]));
    const next = colourOf(values[cell], cell);
    if (next !== name) context.fillStyle = themeColour((name = next));
    context.fillRect(cell % canvas.width, Math.floor(cell / canvas.width), 1, 1);
  }
}

/** Draws values from 0 to 255 in their own colours, or in grey if there is one channel. */
export function paintPixels(
  canvas: HTMLCanvasElement | null,
  values: ArrayLike<number>,
  channels: number,
): void {
  if (!canvas) return;
  const colours = Uint8ClampedArray.from({ length: 4 * canvas.width * canvas.height }, (_, i) =>
    i % 4 === 3 ? 255 : values[(i >> 2) * channels + ((i % 4) % channels)],
  );
  canvas.getContext("2d")!.putImageData(new ImageData(colours, canvas.width), 0, 0);
}
