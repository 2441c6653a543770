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
