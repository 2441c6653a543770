/** For the import dialog: which dropped file or part holds what, and which way up. The command guesses none of this. */
import { MOST_VIEWS, type Views } from "../../common/views";
import type { UserFile } from "../files/open-file";
import { type DataTable, type Part, columnKinds } from "../files/table";
import { NAMED_VIEWS, namesFor } from "../named-views";
import type { Guess } from "../options";
import { jointIds, likelyIds } from "../samples/likely-ids";
import { VIEW_SLOTS, testSlotOf } from "../slots";
import type { Files, TableReader } from "./table-reader";

interface Candidate {
  file: UserFile;
  part: Part;
  /** Undefined if it cannot be read as it stands. The dialog shows why once it has a place. */
  table?: DataTable;
}

export const MOST_PARTS = 12;
/** A taller table is surely the right way up. */
const MOST_TURNED_ROWS = 200_000;
const TEST = /(?<![a-z])(test|t10k|holdout)/i;
const DETAILS = /meta(?!b|g)|samples?\b|pheno|label|design|annot|covar|info/i;
const AS_IT_STANDS = { header: "auto", decimal: "auto", transpose: false, long: "auto" } as const;

export function inOrderOfNames(files: UserFile[]): UserFile[] {
  return files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
}

export async function guessLayout(
  reader: TableReader,
  dropped: UserFile[],
): Promise<Guess & { files: Files }> {
  const candidates: Candidate[] = [];
  const details: Candidate[] = [];
  for (const file of inOrderOfNames(dropped)) {
    // A file that cannot be opened must not keep the others from their places.
    const parts = await reader.parts(file).catch(() => []);
    for (const part of worthReading(parts, dropped.length === 1)) {
      const table = attempt(() => reader.read(file, part, AS_IT_STANDS));
      if (part.role === "details") details.push({ file, part, table });
      else if (parts.length === 1 || !TEST.test(part.name)) candidates.push({ file, part, table });
    }
  }
  const hasTests =
    candidates.some(({ file }) => !TEST.test(file.name)) &&
    (dropped.length > 2 || dropped.some(({ name }) => /train/i.test(name)));
  const tests = candidates.filter(({ file }) => hasTests && TEST.test(file.name));
  const main = candidates.filter((each) => !tests.includes(each));
  // A stray file must not take the place of one that has a partner.
  const isAlone = ({ table }: Candidate) =>
    main.length > 2 &&
    !main.some((other) => table && other.table && other.table !== table && couldPair(table, other.table));
  const unfitness = new Map(main.map((each) => [each, unlikeAView(each) + Number(isAlone(each)) / 2]));
  const ranked = main.toSorted((a, b) => unfitness.get(a)! - unfitness.get(b)!);
  const measured = main.filter((each) => unfitness.get(each)! % 1 === 0 && isMeasured(each));
  // One table of numbers beside one of details holds both views.
  const count = ranked.length > 1 && unlikeAView(ranked[1]) >= 4 && unlikeAView(ranked[0]) < 4 ? 1 : 2;
  const views =
    measured.length > 2
      ? measured.slice(0, MOST_VIEWS)
      : main.filter((each) => ranked.slice(0, count).includes(each));
  if (views.length === 0) return { files: { x: dropped[0] }, choices: {}, reasons: [] };
  const ofViews = testsFor(views, tests);
  // A view's own details say nothing of the rows of a test file.
  const metadata =
    ranked.findLast(
      (each) =>
        !views.includes(each) &&
        !(measured.length > 2 && measured.includes(each)) &&
        each.table &&
        unlikeAView(each) > 0,
    ) ?? details.find(({ file, table }) => table && !ofViews[0] && views.some((view) => view.file === file));

  const guess: Guess = { choices: {}, reasons: [] };
  const parts = {
    "metadata-part": metadata,
    ...(views.length <= 2 && { "x-part": views[0], "y-part": views[1] }),
  };
  for (const [name, each] of Object.entries(parts))
    if (each?.part.name) Object.assign(guess.choices, { [name]: each.part.name });
  if (views.length > 2) {
    const names = namesFor(views.map(({ file, part }) => ({ file: file.name, part: part.name })));
    guess.choices.view = NAMED_VIEWS.format(
      views.map(({ part }, view) => ({ name: names[view], part: part.name })),
    );
  }
  if (measured.length > MOST_VIEWS)
    guess.reasons.push({
      about: "view",
      text: `There are ${measured.length} tables, and the lab takes at most ${MOST_VIEWS} views. The first ${MOST_VIEWS} are switched on.`,
    });
  if (metadata)
    guess.reasons.push({
      text: `${metadata.table?.source} holds details of the samples, and is not a view.`,
    });
  if (ofViews[0]) guess.reasons.push({ text: 'Files with "test" in their names are a fixed test set.' });
  guessTurns(reader, views, metadata, guess);

  const files: Files = { metadata: metadata?.file };
  views.forEach(({ file }, view) =>
    Object.assign(files, { [VIEW_SLOTS[view]]: file, [testSlotOf(VIEW_SLOTS[view])]: ofViews[view]?.file }),
  );
  return { ...guess, files };
}

/** Several columns of numbers, and no words but for an id. */
function isMeasured(candidate: Candidate): boolean {
  const [kinds, unfitness] = [candidate.table ? columnKinds(candidate.table) : [], unlikeAView(candidate)];
  const numbers = kinds.filter((kind) => kind === "numbers").length;
  return numbers > 1 && (unfitness === 0 || (unfitness === 1 && kinds.length - numbers === 1));
}

/** Each view takes the first test table of its width that is still free. */
function testsFor(views: Views<Candidate>, tests: Candidate[]): Views<Candidate | undefined> {
  const taken: (Candidate | undefined)[] = [];
  for (const { table } of views)
    taken.push(tests.find((each) => !taken.includes(each) && each.table?.cols === table?.cols));
  return taken;
}

/** Each view is compared with the first. A single table is compared with the sample details. */
function guessTurns(
  reader: TableReader,
  views: Views<Candidate>,
  metadata: Candidate | undefined,
  guess: Guess,
): void {
  const [first, ...others] = views;
  const found = (others.length > 0 ? others : [metadata]).map(
    (other) => other && turnsFor(reader, first, other, others.length > 0),
  );
  const turnsFirst = found.some((each) => each?.turns?.[0]);
  const turns = [turnsFirst, ...found.map((each) => each?.turns?.[1] ?? turnsFirst)];
  if (found.some((each) => each?.header)) {
    guess.choices.header = turns.map((turn) => (turn ? "yes" : "auto")).join("/");
    guess.reasons.push({
      about: "header",
      text: `A first row of numbers names the samples, since those numbers recur in ${others.length > 1 ? "another" : "the other"} table.`,
    });
  }
  if (turns.includes(true)) guess.choices.transpose = turns.map((turn) => (turn ? "yes" : "no")).join("/");
  for (const { table } of views.filter((_, view) => turns[view]))
    guess.reasons.push({ about: "transpose", text: `${table?.source} has its samples in columns.` });
}

function couldPair(a: DataTable, b: DataTable): boolean {
  const turned = [a.cols - b.rows, b.cols - a.rows, a.hasRowNames && a.cols - b.cols].some(
    (gap) => gap === 0 || gap === 1,
  );
  return a.rows === b.rows || turned || Boolean(likelyIds(a, b));
}

/** A file with a main table gives a second view only when it is alone, and never one that was computed from the first. */
function worthReading(parts: Part[], alone: boolean): Part[] {
  const having = (wanted: Part["role"]) => parts.filter(({ role }) => role === wanted);
  const views =
    having("main").length > 0
      ? [...having("main"), ...(alone ? having("measured") : [])]
      : parts.filter(({ role }) => role !== "details");
  return [...views.slice(0, MOST_PARTS), ...having("details")];
}

/** 4 or more is unfit to be a view while there is another. */
function unlikeAView({ file, part, table }: Candidate): number {
  if (part.role === "main") return 0;
  if (!table) return part.name ? 5 : 3;
  const numbers = columnKinds(table).filter((kind) => kind === "numbers").length;
  const labels = table.cols === 1 && !table.sparse && table.values.every(Number.isInteger);
  return (
    (numbers === 0 || labels ? 4 : 0) +
    (DETAILS.test(part.name || file.name) ? 2 : 0) +
    Number(numbers < 0.7 * table.cols)
  );
}

/** Tables are turned only if they do not pair up as they stand, and do once turned. */
function turnsFor(
  reader: TableReader,
  x: Candidate,
  y: Candidate,
  mayTurnSecond: boolean,
): { turns?: boolean[]; header?: "yes" } | undefined {
  const [first, second] = [x.table, y.table];
  if (!first || !second || (likelyIds(first, second) ?? jointIds(first, second))) return undefined;
  const turned = (each: Candidate, transpose: boolean, header?: "yes") =>
    reader.read(each.file, each.part, {
      ...AS_IT_STANDS,
      transpose,
      header: (transpose && header) || "auto",
    });
  // Two tables with the same columns and unequal rows are a common slip. Turning both would hide it.
  const bothLookTurned = [x, y].every(
    ({ file, table }) => /\.mat$/i.test(file.name) || table!.hasRowNames || columnKinds(table!)[0] === "text",
  );
  const ways = [
    [true, false],
    [false, true],
    [true, true],
  ].filter(
    ([a, b]) =>
      (mayTurnSecond || !b) &&
      !(a && x.part.role) &&
      !(b && y.part.role) &&
      (bothLookTurned || !a || !b) &&
      Math.max(a ? first.rows : 0, b ? second.rows : 0) <= MOST_TURNED_ROWS,
  );
  const tables = ([a, b]: boolean[], header?: "yes") => [turned(x, a, header), turned(y, b, header)] as const;
  const withIds = (header?: "yes") => ways.find((way) => attempt(() => likelyIds(...tables(way, header))));
  const hasNames = [first, second].every(({ sheet }) => sheet);
  if (first.rows === second.rows && !(hasNames && bothLookTurned)) return undefined;
  const plain = withIds();
  if (plain || first.rows === second.rows) return { turns: plain };
  const headed = hasNames && withIds("yes");
  return headed
    ? { turns: headed, header: "yes" }
    : { turns: ways.find((way) => tables(way)[0].rows === tables(way)[1].rows) };
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
