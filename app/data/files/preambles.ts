/** What stands above the table in a text file, and says how to read it. Lines are blanked, so that the rest keep their numbers. */

import { type DataTable, refusal } from "./table";

export interface Body {
  text: string;
  declared?: DataTable["declared"];
}

export function withoutPreamble(source: string, text: string, early = false): Body {
  const gct = !early && /^#1\.([23])[\t,]*\n\d+[\t,]\d+(?:[\t,](\d+)[\t,](\d+))?.*/.exec(text);
  if (gct) {
    const declared =
      gct[1] === "2" ? { rows: 0, cols: 2 } : { rows: Number(gct[3] ?? 0), cols: 1 + Number(gct[2] ?? 0) };
    return { text: `\n${text.slice(gct[0].length)}`, declared };
  }
  const data = !early && /^(%.*\n|\s*\n)*\s*@relation\b/i.test(text) && /^\s*@data.*/im.exec(text);
  return {
    text: data
      ? fromArff(source, text.slice(0, data.index + data[0].length), text.slice(data.index + data[0].length))
      : text,
  };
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
