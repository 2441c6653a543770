import type { Digit } from "../../data/mnist";
import { PIXELS, SIDE } from "../../data/mnist-format";
import { noisyPairs } from "../../data/noisy-mnist";
import "./DigitPairs.css";

const SHOWN = 6;

function pictures(digits: Digit[], noisy: boolean): { words: string; pixels: Uint8Array; view?: number }[] {
  const shown = digits.slice(0, noisy ? SHOWN / 2 : SHOWN);
  if (!noisy)
    return shown.map(({ label, pixels }) => ({
      pixels,
      words: `A handwritten ${label}, as a left half and a right half`,
    }));
  const views = noisyPairs(digits, 0);
  return shown.flatMap(({ label }, row) =>
    views.map(({ values }, view) => ({
      view,
      pixels: (values as Uint8Array).subarray(row * PIXELS, (row + 1) * PIXELS),
      words: view === 0 ? `A turned ${label}` : `Another ${label}, under noise`,
    })),
  );
}

export function DigitPairs({ digits, noisy }: { digits: Digit[]; noisy: boolean }) {
  return (
    <div className="digit-pairs">
      {pictures(digits, noisy).map(({ words, pixels, view }, index) => (
        <canvas
          key={index}
          width={SIDE}
          height={SIDE}
          role="img"
          aria-label={words}
          ref={(canvas) => paint(canvas, pixels, view)}
        />
      ))}
    </div>
  );
}

/** Draws only the ink's opacity, in the colour of its view, or else of its half. */
function paint(canvas: HTMLCanvasElement | null, pixels: Uint8Array, view?: number): void {
  const context = canvas?.getContext("2d");
  if (!canvas || !context) return;
  const style = getComputedStyle(canvas);
  const colours = [style.getPropertyValue("--view-1"), style.getPropertyValue("--view-2")];
  context.clearRect(0, 0, SIDE, SIDE);
  pixels.forEach((ink, index) => {
    const x = index % SIDE;
    context.globalAlpha = ink / 255;
    context.fillStyle = colours[view ?? (x < SIDE / 2 ? 0 : 1)];
    context.fillRect(x, Math.floor(index / SIDE), 1, 1);
  });
}
