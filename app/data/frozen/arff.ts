/** ARFF as data version 2 read it. This serves the saved runs of versions 1 and 2, and never changes. */
import { refusal } from "../files/table";

/** The file as a CSV, or undefined if it is not ARFF. */
export function arffAsCsv(source: string, text: string): string | undefined {
  const data = /^(%.*\n|[^\S\n]*\n)*[^\S\n]*@relation\b/i.test(text) && /^\s*@data.*/im.exec(text);
  return data
    ? fromArff(source, text.slice(0, data.index + data[0].length), text.slice(data.index + data[0].length))
    : undefined;
}

/** The attributes become a header, on the line of @data. */
function fromArff(source: string, head: string, rows: string): string {
  if (/^\s*\{/m.test(rows))
    throw refusal(source, "is a sparse ARFF file. Save it as a dense one, or as CSV.");
  const names = [...head.matchAll(/^\s*@attribute\s+(?:'([^']*)'|"([^"]*)"|(\S+))/gim)].map(([, ...ways]) =>
    ways.join(""),
  );
  const header = names.map((name) => `"${name.replaceAll('"', '""')}"`).join(",");
  return (
    head.replace(/[^\n]/g, "") +
    header +
    rows.replace(/^%.*/gm, "").replace(/(?<=^|,) *'([^'"\n]*)' *(?=,|$)/gm, '"$1"')
  );
}
