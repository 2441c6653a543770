/** The colours of an output, from two and a half standard deviations below its mean to as many above. */

import { useMemo } from "react";
import { clamp } from "../../math/statistics";
import { themeColour, useDarkTheme } from "../theme";

const STOPS = 5;
const [SHADES, REACH] = [128, 2.5];

export interface Shades {
  /** For a canvas's fill. */
  text(value: number): string;
  /** Fills a canvas with one pixel for each value. */
  paint(canvas: HTMLCanvasElement, values: Float64Array): void;
  /** A row of squares with a dot of each shade. Copying from it is several times as fast as drawing each dot. */
  dots(radius: number, rim: number): HTMLCanvasElement;
  ink: string;
}

export function shadeOf(value: number): number {
  return Math.round((SHADES * (clamp(value || 0, -REACH, REACH) + REACH)) / (2 * REACH));
}

function shadesOfTheme(): Shades {
  const stops = Array.from({ length: STOPS }, (_, stop) =>
    themeColour(`map-${stop}`)
      .match(/\w\w/g)!
      .map((pair) => parseInt(pair, 16)),
  );
  const table = Array.from({ length: SHADES + 1 }, (_, shade) => {
    const place = (shade / SHADES) * (STOPS - 1);
    const stop = Math.min(Math.floor(place), STOPS - 2);
    return stops[stop].map((from, channel) =>
      Math.round(from + (place - stop) * (stops[stop + 1][channel] - from)),
    );
  });
  const texts = table.map((channels) => `rgb(${channels.join()})`);
  const pixels = new Uint32Array(Uint8Array.from(table.flatMap((channels) => [...channels, 255])).buffer);
  const sheets = new Map<string, HTMLCanvasElement>();
  function sheetOf(radius: number, rim: number): HTMLCanvasElement {
    const size = 2 * Math.ceil(radius + rim);
    const sheet = Object.assign(document.createElement("canvas"), {
      width: size * texts.length,
      height: size,
    });
    const context = sheet.getContext("2d")!;
    texts.forEach((text, shade) => {
      for (const [fill, reach] of [
        [`${themeColour("ink")}80`, radius + rim],
        [text, radius],
      ] as const) {
        context.fillStyle = fill;
        context.beginPath();
        context.arc(size * (shade + 0.5), size / 2, reach, 0, 2 * Math.PI);
        context.fill();
      }
    });
    return sheet;
  }
  return {
    text: (value) => texts[shadeOf(value)],
    paint(canvas, values) {
      const image = new ImageData(canvas.width, canvas.height);
      const cells = new Uint32Array(image.data.buffer);
      for (let i = 0; i < cells.length; i++) cells[i] = pixels[shadeOf(values[i])];
      canvas.getContext("2d")!.putImageData(image, 0, 0);
    },
    dots(radius, rim) {
      const key = `${radius.toFixed(1)} ${rim.toFixed(1)}`;
      return sheets.get(key) ?? sheets.set(key, sheetOf(radius, rim)).get(key)!;
    },
    ink: themeColour("ink"),
  };
}

export function useShades(): Shades {
  const dark = useDarkTheme();
  // The theme's colours are read from the page, which React cannot see.
  // eslint-disable-next-line react-hooks/exhaustive-deps
  return useMemo(() => shadesOfTheme(), [dark]);
}
