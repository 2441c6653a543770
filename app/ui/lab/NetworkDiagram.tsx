import { useId, useState } from "react";
import { formatBytes, formatCount } from "../../common/format";
import { isConvolution, widthOf, withWidth, type HiddenLayer } from "../../common/hidden-layers";
import { BOTH_VIEWS } from "../../common/pair";
import { bothViews, type ViewIndex } from "../../common/views";
import { measuredOf, type DataShape } from "../../data/dataset";
import { builtInOf } from "../../data/sets/registry";
import { clipped } from "../../figures/words";
import type { PixelGrid } from "../../math/patches";
import { componentsFor, MOST_HIDDEN_LAYERS, WIDEST_LAYER } from "../../methods/method";
import { METHODS } from "../../methods/registry";
import { formatSetting, viewKeysOf } from "../../run/choices";
import { choose, useForm } from "../form-store";
import { Checkbox } from "../parts/Checkbox";
import { Help } from "./Field";
import { LayerBox } from "./LayerBox";
import "./NetworkDiagram.css";

const [FIRST_WIDTH, FIRST_CHANNELS] = [256, 16];

const describeGrid = ({ height, width, channels }: PixelGrid) =>
  [height, width, ...(channels > 1 ? [channels] : [])].join(" × ");

/** The networks, input at the bottom as in the paper's Figure 1. Of more than two, one is drawn at a time. */
export function NetworkDiagram({ shape }: { shape: DataShape }) {
  const settings = useForm((state) => state.settings);
  const { hidden } = settings;
  const method = METHODS[settings.method];
  const { maps, weights } = method.network!(settings, shape);
  const helpId = useId();
  const [separate, setSeparate] = useState(false);
  const [picked, pick] = useState<ViewIndex>(0);
  const linked = !separate && new Set(hidden.map(String)).size === 1;
  const allPictures = hidden.every((_, view) => shape.grids?.[view]);
  const several = hidden.length > 2;
  const shown = several ? [Math.min(picked, hidden.length - 1)] : measuredOf(BOTH_VIEWS, shape);
  // A convolution goes only to pictures, so a picture beside a table keeps buttons of its own.
  const addsToAll = linked && (allPictures || !shape.grids?.some(Boolean));
  const whose = (view: ViewIndex) =>
    addsToAll ? bothViews(hidden.length, "every view") : `view ${view + 1}`;
  const [names, alike] = [viewKeysOf(settings), several ? "All alike" : "Both alike"];

  function setLayers(view: ViewIndex, widths: HiddenLayer[], all = linked) {
    // Networks that are shaped apart stay apart, even if they come to be alike on the way.
    setSeparate(!all);
    const layers = hidden.map((old, each) => (all || each === view ? widths : old));
    choose("hidden", formatSetting("hidden", layers));
  }

  function inputOf(view: ViewIndex): string {
    const [grid, name] = [
      hidden[view].some(isConvolution) && shape.grids?.[view],
      builtInOf(settings)?.views?.names[view],
    ];
    return grid
      ? `${describeGrid(grid)} ${name ?? ""}`
      : `${formatCount(shape.features[view])} ${name ?? "inputs"}`;
  }

  /** It goes after the others, with twice their channels. A table beside the pictures keeps its own layers. */
  function addConvolution(view: ViewIndex) {
    const before = hidden[view].filter(isConvolution);
    const channels = before.length > 0 ? Math.min(WIDEST_LAYER, 2 * widthOf(before.at(-1)!)) : FIRST_CHANNELS;
    setLayers(view, hidden[view].toSpliced(before.length, 0, `c${channels}`), linked && allPictures);
  }

  return (
    <div className="network helped" role="group" aria-label="Networks" aria-describedby={helpId}>
      {several && (
        <div className="networks wrap" role="group" aria-label="The network on show">
          {names.map((name, view) => (
            <button
              key={name}
              aria-pressed={view === shown[0]}
              style={{ color: `var(--view-${view + 1})` }}
              onClick={() => pick(view)}
            >
              {clipped(name, 14)}
              {!linked && <small> {hidden[view].join(",") || "linear"}</small>}
            </button>
          ))}
        </div>
      )}
      <div className={shown.length === 1 ? "towers single" : "towers"}>
        {" "}
        {shown.length > 1 && <span className="correlate">correlate</span>}{" "}
        {shown.map((view) => (
          <div key={view} className="tower" style={{ color: `var(--view-${view + 1})` }}>
            <div className="layer input">{inputOf(view)}</div>
            {hidden[view].map((layer, l) => (
              <LayerBox
                key={l}
                name={`view ${view + 1}, layer ${l + 1}`}
                width={widthOf(layer)}
                maps={isConvolution(layer) ? maps[view][l] : undefined}
                onResize={(to) => setLayers(view, hidden[view].with(l, withWidth(layer, to)))}
                onRemove={() => setLayers(view, hidden[view].toSpliced(l, 1))}
              />
            ))}
            <div className="layer output">{componentsFor(settings, shape)}</div>
          </div>
        ))}
        {(addsToAll ? shown.slice(0, 1) : shown).map((view) => (
          <div key={view} className={addsToAll ? "additions wrap to-all" : "additions wrap"}>
            <button
              className="quiet"
              aria-label={`Add layer to ${whose(view)}`}
              disabled={hidden[view].length >= MOST_HIDDEN_LAYERS}
              onClick={() =>
                setLayers(view, [
                  ...hidden[view],
                  hidden[view].findLast((each) => !isConvolution(each)) ?? FIRST_WIDTH,
                ])
              }
            >
              + Layer
            </button>
            {shape.grids?.[view] && (
              <button
                className="quiet"
                aria-label={`Add convolution to ${whose(view)}`}

                disabled={hidden[view].length >= MOST_HIDDEN_LAYERS}
                onClick={() => addConvolution(view)}
              >
                {addsToAll || several ? "+ Convolution" : "+ Conv"}
              </button>
            )}
          </div>
        ))}
      </div>
      <p className="note spread">
        <Checkbox
          checked={linked}
          onChange={(on) => (on ? setLayers(shown[0], hidden[shown[0]], true) : setSeparate(true))}
        >
          {alike}
        </Checkbox>
        <span>
          {formatCount(weights)} weights · {formatBytes(method.memory(settings, shape).bytes)}
        </span>
      </p>
      <Help id={helpId}>
        Type or step a hidden layer's width. Untick "{alike}" to shape each view on its own. The memory is an
        estimate.
      </Help>
    </div>
  );
}
