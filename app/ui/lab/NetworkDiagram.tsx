import { useId, useState } from "react";
import { formatBytes, formatCount } from "../../common/format";
import { BOTH_VIEWS } from "../../common/pair";
import type { ViewIndex } from "../../common/views";
import { measuredOf, type DataShape } from "../../data/dataset";
import { builtInOf } from "../../data/sets/registry";
import { clipped } from "../../figures/words";
import { componentsFor, MOST_HIDDEN_LAYERS } from "../../methods/method";
import { METHODS } from "../../methods/registry";
import { formatSetting, viewKeysOf } from "../../run/choices";
import { choose, useForm } from "../form-store";
import { Checkbox } from "../parts/Checkbox";
import { Help } from "./Field";
import { LayerBox } from "./LayerBox";
import "./NetworkDiagram.css";

const FIRST_WIDTH = 256;

/** The networks, input at the bottom as in the paper's Figure 1. Of more than two, one is drawn at a time. */
export function NetworkDiagram({ shape }: { shape: DataShape }) {
  const settings = useForm((state) => state.settings);
  const { hidden } = settings;
  const method = METHODS[settings.method];
  const helpId = useId();
  const [separate, setSeparate] = useState(false);
  const [picked, pick] = useState<ViewIndex>(0);
  const linked = !separate && new Set(hidden.map(String)).size === 1;
  const several = hidden.length > 2;
  const shown = several ? [Math.min(picked, hidden.length - 1)] : measuredOf(BOTH_VIEWS, shape);
  const [names, alike] = [viewKeysOf(settings), several ? "All alike" : "Both alike"];

  function setLayers(view: ViewIndex, widths: number[], all = linked) {
    // Networks that are shaped apart stay apart, even if they come to be alike on the way.
    setSeparate(!all);
    const layers = hidden.map((old, each) => (all || each === view ? widths : old));
    choose("hidden", formatSetting("hidden", layers));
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
            <div className="layer input">
              {formatCount(shape.features[view])} {builtInOf(settings)?.views?.names[view] ?? "inputs"}
            </div>
            {hidden[view].map((width, l) => (
              <LayerBox
                key={l}
                name={`view ${view + 1}, layer ${l + 1}`}
                width={width}
                onResize={(to) => setLayers(view, hidden[view].with(l, to))}
                onRemove={() => setLayers(view, hidden[view].toSpliced(l, 1))}
              />
            ))}
            <div className="layer output">{componentsFor(settings, shape)}</div>
          </div>
        ))}
        {shown.map((view) => (
          <button
            key={view}
            className="quiet"
            aria-label={`Add layer to view ${view + 1}`}
            disabled={hidden[view].length >= MOST_HIDDEN_LAYERS}
            onClick={() => setLayers(view, [...hidden[view], hidden[view].at(-1) ?? FIRST_WIDTH])}
          >
            + Add layer
          </button>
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
          {formatCount(method.network!(settings, shape).weights)} weights ·{" "}
          {formatBytes(method.memory(settings, shape).bytes)}
        </span>
      </p>
      <Help id={helpId}>
        Type or step a hidden layer's width. Untick "{alike}" to shape each view on its own. The memory is an
        estimate.
      </Help>
    </div>
  );
}
