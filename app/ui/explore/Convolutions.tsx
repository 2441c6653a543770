import { Fragment } from "react";
import { counted } from "../../common/format";
import type { ViewIndex } from "../../common/views";
import { wholePicture } from "../../data/details";
import { rowOf } from "../../math/matrix";
import { gridSize } from "../../math/patches";
import type { MethodName } from "../../methods/registry";
import { DrawingPad } from "./DrawingPad";
import { useExplore } from "./explore-store";
import { inkOf, readingOfInk, Thumbnail } from "./Thumbnail";
import { useAnswer } from "./use-answer";
import { useDrawing } from "./use-matches";
import "./Convolutions.css";

/** The first layer's filters, and every convolution's maps for the chosen or drawn picture. */
export function Convolutions({ method, view }: { method: MethodName; view: ViewIndex }) {
  const [picture, key] = [useAnswer("pictures")?.[view], useExplore((state) => state.picked)];
  const { drawing, draw, pick } = useDrawing(view, picture);
  const inside = useAnswer("convolutions", method, drawing ? { view, drawing } : { view, key });
  if (!inside || !picture) return <p className="card note">The filters appear once training has begun.</p>;

  const { height, width, channels, weights } = inside.filters;
  const filter = { ...wholePicture(height, width, channels), inkSign: picture.inkSign };
  const peakOf = (row: number) => Math.max(1e-12, ...rowOf(weights, row).map(Math.abs));
  const some = (shown: number, all: number, noun: string) =>
    shown < all ? `The first ${shown} of ${all} ${noun}s` : counted(all, noun);
  return (
    <section className="card convolutions" aria-label="Convolutions">
      <div className="stack">
        <h2>A picture</h2>
        <div className="halves" style={{ aspectRatio: picture.width / picture.height }}>
          <DrawingPad
            {...{ picture, view }}
            ink={drawing ?? inside.ink}
            continues={Boolean(drawing)}
            onDraw={draw}
          />
        </div>
        <p className="note">Draw on it, and the maps follow.</p>
        <div className="row">
          <button onClick={() => draw(new Float32Array(gridSize(picture)))}>Clear</button>
          <button onClick={() => pick(inside.next)}>Another</button>
        </div>
      </div>
      <div className="stack">
        <h2>The first layer's filters</h2>
        <p className="note">
          {some(weights.rows, inside.layers[0].channels, "filter")} of {height} × {width} slide over the
          picture, and each draws a map. {readingOfInk(picture, "a filter's map")}
        </p>
        <div className="maps filters wrap" role="img" aria-label="The filters">
          {Array.from({ length: weights.rows }, (_, row) => (
            <Thumbnail
              key={row}
              picture={filter}
              view={view}
              values={inkOf(filter, rowOf(weights, row), peakOf(row))}
            />
          ))}
        </div>
        {inside.layers.map(({ maps, ...grid }, l) => (
          <Fragment key={l}>
            <h3>
              Layer {l + 1}: {some(maps.length, grid.channels, "map").toLowerCase()} of {grid.height} ×{" "}
              {grid.width}
            </h3>
            <div className="maps wrap" role="img" aria-label={`The maps of layer ${l + 1}`}>
              {maps.map((values, channel) => (
                <Thumbnail
                  key={channel}
                  picture={wholePicture(grid.height, grid.width)}
                  {...{ view, values }}
                />
              ))}
            </div>
          </Fragment>
        ))}
      </div>
    </section>
  );
}
