import { useId, useState } from "react";
import { formatBytes, formatCount } from "../../common/format";
import { mapPair, type ViewIndex, VIEWS } from "../../common/pair";
import type { DataShape } from "../../data/dataset";
import { builtInOf } from "../../data/sets/registry";
import { componentsFor, MOST_HIDDEN_LAYERS } from "../../methods/method";
import { METHODS } from "../../methods/registry";
import { formatSetting } from "../../run/choices";
import { choose, useForm } from "../form-store";
import { Checkbox } from "../parts/Checkbox";
import { Help } from "./Field";
import { LayerBox } from "./LayerBox";
import "./NetworkDiagram.css";

const FIRST_WIDTH = 256;

/** The two networks, input at the bottom as in the paper's Figure 1. */
export function NetworkDiagram({ shape }: { shape: DataShape }) {
  const settings = useForm((state) => state.settings);
  const { hidden } = settings;
  const method = METHODS[settings.method];
  const helpId = useId();
  const [separate, setSeparate] = useState(false);
  const linked = !separate && hidden[0].join() === hidden[1].join();

  function setLayers(view: ViewIndex, widths: number[], both = linked) {
    // Two networks that are shaped apart stay apart, even if they come to be alike on the way.
    setSeparate(!both);
    const layers = mapPair(hidden, (old, each) => (both || each === view ? widths : old));
    choose("hidden", formatSetting("hidden", layers));
  }

  return (
    <div className="network helped" role="group" aria-label="Networks" aria-describedby={helpId}>
      <div className="towers">
        <span className="correlate">correlate</span>
        {VIEWS.map((view) => (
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
        {VIEWS.map((view) => (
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
          onChange={(on) => (on ? setLayers(0, hidden[0], true) : setSeparate(true))}
        >
          Both alike
        </Checkbox>
        <span>
          {formatCount(method.network!(settings, shape).weights)} weights ·{" "}
          {formatBytes(method.memory(settings, shape).bytes)}
        </span>
      </p>
      <Help id={helpId}>
        Type or step a hidden layer's width. Untick "Both alike" to shape each view on its own. The memory is
        an estimate.
      </Help>
    </div>
  );
}
