import { renderToStaticMarkup } from "react-dom/server";
import { wellFormed } from "../common/format";
import theme from "../figures/theme.css?raw";
import type { FigureProps } from "./Figure";

const [MARGIN, LINE, TYPE, LETTER_WIDTH, SCALE] = [10, 13, 10, 5.4, 2];

/** Sets pieces of text one after another, on as many lines as they need. */
function flowed<Piece extends { text: string }>(pieces: Piece[], width: number): Piece[][] {
  const lines: Piece[][] = [];
  let used = Infinity;
  for (const piece of pieces) {
    const length = LETTER_WIDTH * (piece.text.length + 1);
    if (used + length > width) {
      lines.push([]);
      used = 0;
    }
    lines[lines.length - 1].push(piece);
    used += length;
  }
  return lines;
}

/** A figure as an SVG file, with its key and caption. Drawing programs know no variables, so the light theme's colours are written out. */
export function figureFile({ caption, legend = [], children }: FigureProps): string {
  const drawing = renderToStaticMarkup(children);
  const [width, height] = /viewBox="0 0 (\S+) ([^"]+)"/.exec(drawing)!.slice(1).map(Number);
  const lines = [
    legend.map(([label, colour]) => ({ text: `● ${label}`, colour })),
    caption.split(" ").map((text) => ({ text, colour: "muted" })),
  ].flatMap((pieces) => flowed(pieces, width));
  const size = { width: width + 2 * MARGIN, height: height + LINE * lines.length + 3 * MARGIN };
  const markup = renderToStaticMarkup(
    <svg
      xmlns="http://www.w3.org/2000/svg"
      viewBox={`0 0 ${size.width} ${size.height}`}
      width={SCALE * size.width}
      height={SCALE * size.height}
      fontFamily="Helvetica, Arial, sans-serif"
      fill="var(--ink)"
    >
      <rect {...size} fill="var(--surface)" />
      <svg x={MARGIN} y={MARGIN} {...{ width, height }} overflow="visible">
        {children}
      </svg>
      {lines.map((line, place) => (
        <text
          key={place}
          x={MARGIN}
          y={height + 2 * MARGIN + LINE * place + TYPE}
          fontSize={TYPE}
          fill="var(--muted)"
        >
          {line.map(({ text, colour }, i) =>
            colour === "muted" ? `${text} ` : <tspan key={i} fill={`var(--${colour})`}>{`${text} `}</tspan>,
          )}
        </text>
      ))}
    </svg>,
  );
  const colours = new Map(
    Array.from(theme.matchAll(/--([\w-]+):[^;#]*(#\w+)/g), ([, name, colour]) => [name, colour]),
  );
  return `${wellFormed(markup).replace(/(?<=(?:fill|stroke)(?:="|:))var\(--([\w-]+)\)/g, (whole, name) => colours.get(name) ?? whole)}\n`;
}
