import { PIXELS, SIDE } from "../../data/mnist/format";
import type { DigitPicture } from "../../data/sets/built-in";
import { paint } from "../paint";
import { useDarkTheme } from "../theme";
import "./DigitPairs.css";

export function DigitPairs({ pictures }: { pictures: DigitPicture[] }) {
  useDarkTheme();
  return (
    <div className="digit-pairs">
      {pictures.map(({ words, pixels, view, quartered }, index) => (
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
              (_, cell) =>
                `view-${1 + (view ?? Number(cell % SIDE >= SIDE / 2) + (quartered && cell >= PIXELS / 2 ? 2 : 0))}`,
            )
          }
        />
      ))}
    </div>
  );
}
