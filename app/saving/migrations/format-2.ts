/** Format 2, and the step from it to format 3. It kept diagnostics as sentences, and knew most columns only by name. */
import { mapPair } from "../../common/pair";
import { quoteName, splitList, unquoted } from "../../data/columns/column-lists";
import { selector } from "../../data/files/positions";
import { viewPrintOf } from "../../data/fingerprints";
import type { FileColumn, FileDiagnostic, FileHead, FilePreprocessor, RunFile } from "../format";

type UserDataOfFormat3 = NonNullable<FileHead["own"]>;

export interface UserDataOfFormat2 extends Omit<UserDataOfFormat3, "diagnostics"> {
  queries?: (Pick<FileDiagnostic, "question" | "answers"> & { finding: string })[];
  notes: string[];
  warnings: string[];
}

export interface HeadOfFormat2 extends Omit<FileHead, "version" | "own" | "diagnostics"> {
  version: 2;
  own?: UserDataOfFormat2;
  warnings: string[];
}

interface Preparation extends Omit<
  FilePreprocessor,
  "table" | "ids" | "covariates" | "transform" | "missingCodes"
> {
  log1p: boolean;
  missingCodes?: number[];
  id?: Omit<FileColumn, "table">;
  covariates?: Omit<NonNullable<FilePreprocessor["covariates"]>, "terms"> & {
    terms: { name: string; mean: number }[];
  };
}

export interface FileOfFormat2 extends HeadOfFormat2, Omit<RunFile, keyof FileHead | "preprocessors"> {
  preparations: readonly [Preparation, Preparation];
}

const worded = (severity: FileDiagnostic["severity"]) => (wording: string) => ({
  code: "earlier-release",
  severity,
  wording,
});

export function userDataFrom2({
  queries = [],
  notes,
  warnings,
  ...rest
}: UserDataOfFormat2): UserDataOfFormat3 {
  const questions = queries.map(({ finding, ...asked }) => ({ ...worded("question")(finding), ...asked }));
  const { x } = rest.slots;
  const inFolders = x !== undefined && (!rest.files.includes(x) || !x.includes("."));
  return {
    ...rest,
    inFolders,
    diagnostics: [...questions, ...warnings.map(worded("warning")), ...notes.map(worded("note"))],
  };
}

export function headFrom2<Head extends HeadOfFormat2>({ version, own, warnings, ...rest }: Head) {
  return {
    ...rest,
    version: (version + 1) as 3,
    own: own && userDataFrom2(own),
    diagnostics: warnings.map(worded("warning")),
  };
}

export function fileFrom2({ preparations, ...file }: FileOfFormat2): RunFile {
  const { settings, own } = file;
  const inOneTable = own?.slots.x && !own.slots.y && !settings["y-part"];
  const tables = ["x", inOneTable ? "x" : "y"] as const;

  /** From a setting's item: a name, or a position with or without its table. A name was looked for in the view's file first. */
  function columnOf(item: string, near: FileColumn["table"]): FileColumn {
    const [, prefix, place] = /^(?:(x|y|metadata):)?(\d+)?/.exec(item)!;
    const name = unquoted(prefix ? item.slice(prefix.length + 1) : item);
    if (place !== name) return { table: near, name, position: -1 };
    const table = (prefix ?? (own?.slots.metadata ? "metadata" : "x")) as FileColumn["table"];
    const { tableCols } =
      settings.context === "auto" && table !== "metadata" ? preparations[Number(table === "y")] : {};
    return { table, name: `column ${place}`, position: Number(place) - 1, tableCols };
  }
  const items = splitList(settings.covariates ?? "");
  const itemFor = (name: string) => {
    const place = /^column (\d+)$/.exec(name)?.[1];
    const inRange = (item: string) => selector(item.replace(/^\w+:/, ""))(Number(place));
    return place ? `${/^\w+:/.exec(items.find(inRange) ?? "") ?? ""}${place}` : quoteName(name);
  };
  const ids = [
    ...preparations.flatMap(({ id }, view) => (id ? { ...id, table: tables[view] } : [])),
    ...splitList(settings["id-column"] ?? "")
      .map((item) => columnOf(item, "x"))
      .filter(({ table }) => table === "metadata"),
  ];
  const preprocessors = mapPair(
    preparations,
    ({ id, covariates, log1p, missingCodes, ...rest }, view): FilePreprocessor => {
      const table = tables[view];
      const terms = covariates?.terms.map((term) => ({ ...term, ...columnOf(itemFor(term.name), table) }));
      const plain: FilePreprocessor = {
        ...rest,
        transform: log1p ? "log1p" : "none",
        ...(missingCodes && { missingCodes: missingCodes.map((code) => ({ code })) }),
        table,
        ids,
        ...(covariates && terms && { covariates: { ...covariates, terms } }),
      };
      if (!(Number(settings.context) > 1 || (rest.recordings && settings.context !== "1"))) return plain;
      // A window's features were named after their columns, as in "a [+1]", and placed within the window.
      const parts = rest.names.map((name) => /^(.*) \[(.+)\]$/s.exec(name)!);
      const [columns, group] = [parts.map(([, column]) => column), settings["group-column"]];
      return {
        ...plain,
        tableCols: id?.tableCols,
        positions: columns.map((name) => Number(/^column (\d+)$/.exec(name)?.[1] ?? 0) - 1),
        window: {
          columns,
          lags: parts.map(([, , lag]) => Number(lag)),
          group: group ? columnOf(group, table) : undefined,
        },
      };
    },
  );
  const head = headFrom2(file);
  return {
    ...head,
    own: head.own && { ...head.own, viewPrints: preprocessors.map(viewPrintOf) },
    preprocessors,
  };
}
