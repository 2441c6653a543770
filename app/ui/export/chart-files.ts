/** A chart as a file that looks the same away from the page. */
import { wellFormed } from "../../common/format";
import { download } from "./download";

const STYLES = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "opacity",
  "font-family",
  "font-size",
  "font-weight",
  "text-anchor",
  "paint-order",
];
const PNG_SCALE = 3;
const SVG = "http://www.w3.org/2000/svg";

const [MARGIN, LINE, TYPE] = [12, 17, 12];

function element(name: string, attributes: object, ...content: (Node | string)[]): SVGElement {
  const made = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.append(...content);
  return made;
}

/** The plot alone, with its styles and its canvases' pictures. */
function copyOf(plot: HTMLElement): { copy: SVGElement; width: number; height: number } {
  const svg = plot.querySelector("svg")!;
  const { width, height, left, top } = svg.getBoundingClientRect();
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const copies = [copy, ...copy.querySelectorAll("*")];
  [svg, ...svg.querySelectorAll("*")].forEach((element, index) => {
    const style = getComputedStyle(element);
    const declarations = STYLES.map((name) => `${name}:${style.getPropertyValue(name)}`);
    copies[index].setAttribute("style", declarations.join(";"));
    for (const name of ["fill", "stroke", "class"]) copies[index].removeAttribute(name);
  });
  for (const [name, value] of Object.entries({ width, height })) copy.setAttribute(name, String(value));
  for (const canvas of plot.querySelectorAll("canvas")) {
    const { x, y, width, height } = canvas.getBoundingClientRect();
    copy.append(element("image", { href: canvas.toDataURL(), x: x - left, y: y - top, width, height }));
  }
  return { copy, width, height };
}

/** Sets pieces of text one after another, on as many lines as they need. Returns the lines. */
function flowed(pieces: { text: string; dot?: string }[], width: number, font: string): (Node | string)[][] {
  const context = Object.assign(new OffscreenCanvas(1, 1).getContext("2d")!, { font });
  const lines: (Node | string)[][] = [];
  let used = Infinity;
  for (const { text, dot } of pieces) {
    const length = context.measureText(`${dot ? "● " : ""}${text} `).width;
    if (used + length > width) {
      lines.push([]);
      used = 0;
    }
    lines[lines.length - 1].push(...(dot ? [element("tspan", { fill: dot }, "● ")] : []), `${text} `);
    used += length;
  }
  return lines;
}

/** The plot, with its title and caption above it, and the key to its colours below. */
function standalone(plot: HTMLElement, title: string): { text: string; width: number; height: number } {
  const [card, { copy, width, height }] = [plot.closest(".card")!, copyOf(plot)];
  const { backgroundColor, color, fontFamily } = getComputedStyle(card);
  const note = card.querySelector(".note")!.cloneNode(true) as Element;
  // A note that holds the chart's switches is no caption.
  if (note.querySelector("button")) note.replaceChildren();
  for (const key of note.querySelectorAll(".key, .hint")) key.remove();
  const words = (text: string) => Array.from(text.match(/\S+/g) ?? [], (word) => ({ text: word }));
  const keys = Array.from(card.querySelectorAll(".key"), (key) => ({
    text: key.textContent.replace("●", "").trim(),
    dot: getComputedStyle(key.firstElementChild!).color,
  }));
  const [heading, caption, key] = [words(title), words(note.textContent), keys].map((pieces, part) =>
    flowed(pieces, width, `${part === 0 ? "bold " : ""}${TYPE}px ${fontFamily}`),
  );
  const top = MARGIN + LINE * (heading.length + caption.length) + 4;
  const set = (lines: (Node | string)[][], from: number, more = {}) =>
    lines.map((line, i) => element("text", { x: MARGIN, y: from + LINE * i + TYPE, ...more }, ...line));
  const size = { width: width + 2 * MARGIN, height: top + height + 4 + LINE * key.length + MARGIN };
  const figure = element(
    "svg",
    { ...size, fill: color, "font-family": fontFamily, "font-size": TYPE },
    element("title", {}, title),
    element("rect", { ...size, fill: backgroundColor }),
    ...set(heading, MARGIN, { "font-weight": "bold" }),
    ...set(caption, MARGIN + LINE * heading.length),
    element("g", { transform: `translate(${MARGIN} ${top})` }, copy),
    ...set(key, top + height + 4),
  );
  return { text: wellFormed(new XMLSerializer().serializeToString(figure)), ...size };
}

export async function saveChart(plot: HTMLElement, title: string, format: "svg" | "png"): Promise<void> {
  const { text, width, height } = standalone(plot, title);
  const words = title.toLowerCase().match(/[a-z0-9]+/g);
  const name = `${words?.join("-")}.${format}`;
  if (format === "svg") return download(name, new Blob([text], { type: "image/svg+xml" }));
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * width, PNG_SCALE * height);
  canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(name, await canvas.convertToBlob());
}
