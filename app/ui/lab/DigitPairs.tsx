import type { Digit } from "../../data/mnist";
import { PIXELS, SIDE } from "../../data/mnist-format";
import { noisyPairs } from "../../data/noisy-mnist";
import { paint } from "../paint";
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
          ref={(canvas) =>
            paint(
              canvas,
              Array.from(pixels, (ink) => ink / 255),
              (_, cell) => `view-${1 + (view ?? Number(cell % SIDE >= SIDE / 2))}`,
            )
          }
        />
      ))}
    </div>
  );
}
