import type { Digit } from "../../data/mnist";
import { SIDE } from "../../data/mnist-format";
import "./DigitPairs.css";

export function DigitPairs({ digits }: { digits: Digit[] }) {
  return (
    <div className="digit-pairs">
      {digits.map(({ label, pixels }, index) => (
        <canvas
          key={index}
          width={SIDE}
          height={SIDE}
          role="img"
          aria-label={`A handwritten ${label}, as a left half and a right half`}
          ref={(canvas) => paint(canvas, pixels)}
        />
      ))}
    </div>
  );
}

/** Draws only the ink's opacity, in each half's colour. */
function paint(canvas: HTMLCanvasElement | null, pixels: Uint8Array): void {
  const context = canvas?.getContext("2d");
  if (!canvas || !context) return;
  const style = getComputedStyle(canvas);
  const colours = [style.getPropertyValue("--view-1"), style.getPropertyValue("--view-2")];
  context.clearRect(0, 0, SIDE, SIDE);
  pixels.forEach((ink, index) => {
    const x = index % SIDE;
    context.globalAlpha = ink / 255;
    context.fillStyle = colours[x < SIDE / 2 ? 0 : 1];
    context.fillRect(x, Math.floor(index / SIDE), 1, 1);
  });
}
