/** A chart as a file that looks the same away from the page. */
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

function standalone(plot: HTMLElement, title: string): { text: string; width: number; height: number } {
  const svg = plot.querySelector("svg")!;
  const { width, height, left, top } = svg.getBoundingClientRect();
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const copies = [copy, ...copy.querySelectorAll("*")];
  [svg, ...svg.querySelectorAll("*")].forEach((element, index) => {
    const style = getComputedStyle(element);
    copies[index].setAttribute(
      "style",
      STYLES.map((name) => `${name}:${style.getPropertyValue(name)}`).join(";"),
    );
    for (const name of ["fill", "stroke", "class"]) copies[index].removeAttribute(name);
  });
  const element = (name: string, attributes: object, into = document.createElementNS(SVG, name)) => {
    for (const [key, value] of Object.entries(attributes)) into.setAttribute(key, String(value));
    return into;
  };
  element("svg", { width, height }, copy);
  const fill = getComputedStyle(plot.closest(".card")!).backgroundColor;
  copy.prepend(
    Object.assign(element("title", {}), { textContent: title }),
    element("rect", { width: "100%", height: "100%", fill }),
  );
  for (const canvas of plot.querySelectorAll("canvas")) {
    const box = canvas.getBoundingClientRect();
    copy.append(
      element("image", {
        href: canvas.toDataURL(),
        x: box.left - left,
        y: box.top - top,
        width: box.width,
        height: box.height,
      }),
    );
  }
  return { text: new XMLSerializer().serializeToString(copy), width, height };
}

export async function saveChart(plot: HTMLElement, title: string, format: "svg" | "png"): Promise<void> {
  const { text, width, height } = standalone(plot, title);
  const name = `${title
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join("-")}.${format}`;
  if (format === "svg") return download(name, new Blob([text], { type: "image/svg+xml" }));
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * width, PNG_SCALE * height);
  canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(name, await canvas.convertToBlob());
}
