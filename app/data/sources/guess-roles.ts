/** For the import dialog: what each column is probably for, and how the features might best be prepared. */
import { formatCount, listed } from "../../common/format";
import { nameFor } from "../columns/column-lists";
import { idsOf } from "../columns/ids";
import { idList } from "../columns/role-names";
import { type Column, columnName, entriesOf, type TableSet, viewsOf, viewSource } from "../columns/roles";
import { BATCH_NAME, GROUP_NAME } from "../columns/sample-columns";
import { formatPositions } from "../files/positions";
import { type DataTable, type Numbers, columnKinds } from "../files/table";
import type { Guess, IdMatch } from "../options";
import { NAMED_LIKE_ID, describeMatch, sharedIds } from "../samples/likely-ids";
import { splitNamed } from "../samples/splits";

const LABEL =
  /^(labels?|class|diagnosis|target|digit|genotype|condition|outcome|species|disease|treatment|(sub|cell[ _.]?)?type|phenotype|category|diet)$/i;
const MOST_LABELS = 50;
const TOP_FEATURES = 2000;

export function guessRoles(sources: TableSet): Guess {
  const guess: Guess = { choices: {}, reasons: [] };
  const taken = new Set<string>();
  const tableOf = ({ source }: Column) => sources[source]!;
  const name = (column: Column) => columnName(sources, column);
  const levels = (column: Column) => new Set(idsOf(tableOf(column), column.col));
  const repeats = (column: Column) => levels(column).size < tableOf(column).rows;
  const columns = entriesOf(sources).flatMap(([source, table]) =>
    columnKinds(table).map((kind, col) => ({ source, col, kind })),
  );
  function give(
    setting: "label-column" | "group-column" | "split-column" | "covariates",
    fits: (column: (typeof columns)[0]) => boolean,
    reason: string,
  ) {
    const column = columns.find((each) => !taken.has(name(each)) && each.kind !== "empty" && fits(each));
    if (!column) return;
    taken.add(name(column));
    guess.choices[setting] = nameFor(sources, column);
    guess.reasons.push({ text: `${listed([name(column)])} ${reason}.`, about: setting });
  }

  const { columns: ids, match } = guessIds(sources);
  for (const column of ids) taken.add(name(column));
  if (ids.length > 0) guess.choices["id-column"] = idList(sources, ids);
  if (match !== "exact") guess.choices["id-match"] = String(match);
  const pairing =
    ids.length > 1
      ? `Rows are joined on ${listed([...new Set(ids.map(name))])}${describeMatch(match)}.`
      : ids.length > 0
        ? `${listed(ids.map(name))} names the samples.`
        : sources.y && "Rows are paired by their order.";
  if (pairing) guess.reasons.push({ text: pairing, about: "id-column" });
  give(
    "split-column",
    (each) => each.kind === "text" && [...levels(each)].every(splitNamed),
    "names each row's split",
  );
  give(
    "group-column",
    (each) => GROUP_NAME.test(name(each)) && repeats(each),
    "is a group, whose rows stay in one split",
  );
  give(
    "covariates",
    (each) => BATCH_NAME.test(name(each)),
    "is a covariate, and is regressed out of the views",
  );
  const { x, y, metadata } = sources;
  const isLastOfBoth = ({ source, col }: Column) =>
    source === "x" &&
    col === x.cols - 1 &&
    y?.names.at(-1) === x.names[col] &&
    idsOf(x, col).join() === idsOf(y, y.cols - 1).join();
  const isLabel = (each: Column) =>
    LABEL.test(name(each)) ||
    isLastOfBoth(each) ||
    (each.source === "metadata" && metadata?.cols === 1 + Number(ids.length > 0) && repeats(each));
  give(
    "label-column",
    (each) => isLabel(each) && levels(each).size <= MOST_LABELS,
    "is a label, and is kept out of the views",
  );

  if (!y && !x.image && !x.viewName) {
    const free = columns.filter(
      (each) =>
        each.source === "x" &&
        each.kind === "numbers" &&
        !taken.has(name(each)) &&
        !(each.col === 0 && x.hasRowNames) &&
        !x.skipped?.has(each.col),
    );
    const cols = free.map(({ col }) => col);
    divideColumns(x, cols, guess);
  }
  guessPreparation(sources, guess);
  return guess;
}

/** Rows are joined only if every table has the id. */
function guessIds(sources: TableSet): { columns: Column[]; match: IdMatch } {
  const { x, y, metadata } = sources;
  if (y ?? metadata) return sharedIds(sources) ?? { columns: [], match: "exact" };
  const col = x.names.findIndex(
    (name, index) => NAMED_LIKE_ID.test(name) && new Set(idsOf(x, index)).size === x.rows,
  );
  return { columns: col < 0 ? [] : [{ source: "x", col }], match: "exact" };
}

/** By the start of their names, as in x1, x2, y1, y2, or else down the middle. */
function divideColumns({ names }: DataTable, free: number[], { choices, reasons }: Guess): void {
  if (free.length < 2) return;
  const stem = (col: number) => /^\p{L}*/u.exec(names[col])![0];
  const stems = [...new Set(free.map(stem))];
  const byName = stems.length === 2 && free.length > 2;
  const inSecond = (col: number, index: number) =>
    byName ? stem(col) === stems[1] : index >= free.length >> 1;
  choices["x-columns"] = formatPositions(free.filter((col, index) => !inSecond(col, index)));
  choices["y-columns"] = formatPositions(free.filter(inSecond));
  reasons.push({
    about: "x-columns",
    text: byName
      ? `Columns that start with "${stems[0]}" are view 1, and those with "${stems[1]}" view 2.`
      : "Nothing says which columns form each view, so they are cut down the middle. Check this.",
  });
}

function guessPreparation(sources: TableSet, { choices, reasons }: Guess): void {
  const tables = viewsOf(sources).map((view) => sources[viewSource(sources, view)]!);
  const logged = tables.map(
    (table) =>
      !table.image && (table.transposed || table.sparse || table.cols > table.rows) && looksLikeCounts(table),
  );
  const cut = tables.map(
    ({ image, sparse, rows, cols }) =>
      !image && Boolean(sources.y) && cols > Math.max(2 * TOP_FEATURES, sparse ? 0 : 5 * rows),
  );
  if (logged.includes(true)) choices.transform = logged.map((each) => (each ? "log1p" : "none")).join("/");
  if (cut.includes(true)) choices["top-features"] = cut.map((each) => (each ? TOP_FEATURES : 0)).join("/");
  for (const [view, { viewName: name = `View ${view + 1}` }] of tables.entries()) {
    if (logged[view])
      reasons.push({
        about: "transform",
        text: `${name} looks like counts or intensities, so it gets log1p.`,
      });
    if (cut[view])
      reasons.push({
        about: "top-features",
        text: `${name} is very wide, so its ${formatCount(TOP_FEATURES)} most variable features are kept.`,
      });
  }
}

/** Never negative, and with a long tail. */
function looksLikeCounts(table: DataTable): boolean {
  const values = (table.sparse?.byRows.entries as Numbers | undefined) ?? table.values;
  if (values.some((value) => value < 0)) return false;
  const step = Math.ceil(values.length / 10_007);
  const sample = Array.from({ length: Math.floor(values.length / step) }, (_, index) => values[index * step])
    .filter((value) => value > 0)
    .sort((a, b) => a - b);
  const far = sample[Math.floor(0.99 * sample.length)];
  return table.sparse ? sample.every(Number.isInteger) : far > 50 && far > 10 * sample[sample.length >> 1];
}
