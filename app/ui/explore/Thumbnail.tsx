import { useLayoutEffect, useRef } from "react";
import type { Shown } from "../../analysis/pictures/pixels";
import type { Picture } from "../../data/details";
import { gridSize, type PixelGrid } from "../../math/patches";
import { paint, paintPixels } from "../paint";
import { useDarkTheme } from "../theme";
import { useAnswer } from "./use-answer";

interface ThumbnailProps {
  picture: Picture;
  values: ArrayLike<number>;
  view: number;
}

export function Thumbnail({ picture, values, view }: ThumbnailProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const dark = useDarkTheme();
  const { channels, inkSign = 1 } = picture;
  useLayoutEffect(() => {
    if (channels === 3 && values.length > 0)
      return paintPixels(
        canvas.current,
        Array.from(values, (ink) => 255 * (inkSign < 0 ? 1 - ink : ink)),
        3,
      );
    // Of any other number of channels, the first stands for them all.
    const first = Array.from({ length: values.length / channels }, (_, pixel) => values[pixel * channels]);
    paint(canvas.current, first, (value) => (value < 0 ? "muted" : `view-${view + 1}`));
  }, [values, view, dark, picture.width, picture.height, channels, inkSign]);
  return (
    <canvas ref={canvas} width={picture.width} height={picture.height} style={{ flex: picture.width }} />
  );
}

/** A figure for each feature, laid out as the picture's pixels. One of `size` gets full ink. In colour, 0 is the middle grey. */
export function inkOf(picture: Picture, figures: ArrayLike<number>, size: number) {
  const [{ cells, channels, inkSign = 1 }, ink] = [picture, new Float32Array(gridSize(picture))];
  cells.forEach((cell, j) => (ink[cell] = (inkSign * figures[j]) / size));
  return channels === 3 ? ink.map((each) => 0.5 + each / 2) : ink;
}

/** How to read such figures, where more of them means that `what` goes up. */
export function readingOfInk({ channels }: PixelGrid, what: string): string {
  return channels === 3
    ? `A pixel raises ${what} as it nears the colour shown. Middle grey makes no difference.`
    : `Ink in the coloured areas raises ${what}, and ink in the grey areas lowers it.`;
}

export function sampleName({ name, label }: Pick<Shown, "name" | "label">): string {
  return label === undefined ? name : `${name} (${label})`;
}

interface SampleViewProps {
  sample: Shown;
  pictures?: readonly (Picture | undefined)[];
}

/** A sample's views side by side if they are images, and otherwise its name. */
export function SampleView({ sample, pictures }: SampleViewProps) {
  const shown = (sample.pixels ?? []).flatMap((values, view) => {
    const picture = pictures?.[view];
    return picture && values ? <Thumbnail key={view} {...{ picture, values, view }} /> : [];
  });
  if (shown.length === 0) return <span className="sample-name">{sampleName(sample)}</span>;
  return (
    <span className="sample" role="img" aria-label={sampleName(sample)} title={sampleName(sample)}>
      {shown}
    </span>
  );
}

export function Samples({ samples }: { samples: Shown[] }) {
  const [shown, pictures] = [useAnswer("withPixels", samples), useAnswer("pictures")];
  return shown?.map((sample) => <SampleView key={sample.key} {...{ sample, pictures }} />);
}

/** The samples at the two ends of some measure, each end under its title. */
export function Extremes({ titles, ends }: { titles: string[]; ends: readonly Shown[][] }) {
  return ends.map((samples, end) => (
    <div key={end}>
      <p className="note">{titles[end]}</p>
      <div className="samples wrap">
        <Samples samples={samples} />
      </div>
    </div>
  ));
}
