import { useRef, useState } from "react";
import type { PixelGrid } from "../../math/patches";
import { WIDEST_LAYER } from "../../methods/method";

interface LayerBoxProps {
  name: string;
  width: number;
  /** For a convolution, whose width is its channels. */
  maps?: PixelGrid;
  onResize: (width: number) => void;
  onRemove: () => void;
}

/** A hidden layer. The buttons step its width through the powers of two. */
export function LayerBox({ name, width, maps, onResize, onRemove }: LayerBoxProps) {
  const [typed, setTyped] = useState<string>();
  const widthAtFocus = useRef(width);
  const power = Math.log2(width);

  function type(text: string) {
    if (!/^\d*$/.test(text)) return;
    const value = Math.min(Number(text), WIDEST_LAYER);
    setTyped(value > 0 ? String(value) : "");
    // On the way to an empty box, 256 is 25 and then 2. Neither is the width to fall back on.
    onResize(value > 0 ? value : widthAtFocus.current);
  }

  const stepper = (verb: string, sign: string, to: number, disabled: boolean) => (
    <button aria-label={`${verb} ${name}`} disabled={disabled} onClick={() => onResize(to)}>
      {sign}
    </button>
  );
  return (
    <div className={maps ? "layer hidden convolution" : "layer hidden"}>
      {maps && <MapStack {...maps} />}
      {stepper("Narrow", "−", 2 ** (Math.ceil(power) - 1), width <= 1)}
      <input
        aria-label={`${maps ? "Channels" : "Width"} of ${name}`}
        inputMode="numeric"
        value={typed ?? width}
        onChange={(event) => type(event.target.value)}
        onFocus={() => (widthAtFocus.current = width)}
        onBlur={() => setTyped(undefined)}
      />
      {stepper("Widen", "+", 2 ** (Math.floor(power) + 1), width >= WIDEST_LAYER)}
      <button className="remove" aria-label={`Remove ${name}`} title="Remove this layer" onClick={onRemove}>
        ×
      </button>
    </div>
  );
}

/** A map keeps its shape in the diagram, but its size grows more slowly than its pixels. */
const drawnSide = (pixels: number) => 6 * Math.sqrt(pixels);

function MapStack({ height, width }: PixelGrid) {
  const scale = drawnSide(Math.max(height, width)) / Math.max(height, width);
  return (
    <span className="map-stack" title={`Each channel is a map of ${height} × ${width} values.`}>
      <i style={{ width: scale * width, height: scale * height }} />
      {height} × {width}
    </span>
  );
}
