import { useLayoutEffect, useRef } from "react";
import type { Shown } from "../../analysis/pictures/pixels";
import type { Picture } from "../../data/details";
import { paint } from "../paint";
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
  useLayoutEffect(
    () => paint(canvas.current, values, (value) => (value < 0 ? "muted" : `view-${view + 1}`)),
    [values, view, dark, picture.width, picture.height],
  );
  return (
    <canvas ref={canvas} width={picture.width} height={picture.height} style={{ flex: picture.width }} />
  );
}

/** A figure for each feature, laid out as the picture's pixels. One of `size` gets full ink. */
export function inkOf(
  { width, height, cells, inkSign = 1 }: Picture,
  figures: ArrayLike<number>,
  size: number,
) {
  const ink = new Float32Array(width * height);
  cells.forEach((cell, j) => (ink[cell] = (inkSign * figures[j]) / size));
  return ink;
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
