import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { csv } from "../../../tests/file-writers";
import { readTable, rowsOf } from "../../../tests/user-files";
import { Random } from "../../math/random";
import { textAt } from "./table";

const NAMES = ["größe", "b", "c"];
const random = new Random(1);
const ROWS = Array.from({ length: 30 }, () => NAMES.map(() => Number((10 * random.normal()).toFixed(2))));
const TABLE = [NAMES, ...ROWS];
const eachCell = (change) => TABLE.map((cells) => cells.map((cell) => change(String(cell))));
const withCommas = eachCell((cell) => cell.replace(".", ","));

test.each(
  Object.entries({
    commas: csv(TABLE),
    tabs: csv(TABLE, "\t"),
    spaces: csv(TABLE, " "),
    "aligned columns": csv(
      eachCell((cell) => cell.padStart(9)),
      "",
    ),
    "tabs and spaces mixed": csv(TABLE, " ").replace(/^(\S+) /gm, "$1\t"),
    semicolons: csv(TABLE, ";"),
    "semicolons and decimal commas": csv(withCommas, ";"),
    "tabs and decimal commas": csv(withCommas, "\t"),
    "quoted decimal commas": csv(withCommas.map((cells) => cells.map((cell) => `"${cell}"`))),
    "a byte-order mark": `\ufeff${csv(TABLE)}`,
    CRLF: csv(TABLE).replaceAll("\n", "\r\n"),
    CR: csv(TABLE).replaceAll("\n", "\r"),
    "no last newline": csv(TABLE).trimEnd(),
    quotes: csv(eachCell((cell) => `"${cell}"`)),
    "padding spaces": csv(eachCell((cell) => ` ${cell}  `)),
    "padded quotes": csv(
      eachCell((cell) => `"${cell}"`),
      ", ",
    ),
    "blank rows": `\n${csv(TABLE.slice(0, 9))}\n,,\n${csv(TABLE.slice(9))},,\n\n`,
    "a title": `Spring study\n\n${csv(TABLE)}`,
    "a title with a comma": `Spring study, 2024\n${csv(TABLE)}`,
    "a title padded by a spreadsheet": `Spring study,,\n,,\n${csv(TABLE)}`,
    comments: `# made on Monday\n# by the sequencer\n${csv(TABLE)}`,
    "a title as wide as the table": `Spring study, wave 2, final\n\n${csv(TABLE)}`,
    "headings over groups of columns": `Weight,,Size\n${csv(TABLE)}`,
    "a comment among the rows": `${csv(TABLE.slice(0, 9))}# second day\n${csv(TABLE.slice(9))}`,
    "rows of means and spreads": csv([...TABLE, ["Mean", 5, 6], ["SD", 1, 1]]),
    "NumPy's commented header": `# ${csv(TABLE, " ")}`,
    "Excel's separator line": `sep=;\n${csv(TABLE, ";")}`,
    "trailing empty columns": csv(TABLE.map((cells) => [...cells, "", ""])),
    "a row of totals": csv([...TABLE, ["Total", 5, 6]]),
    "decomposed accents": csv(TABLE).normalize("NFD"),
    exponents: csv([NAMES, ...ROWS.map((row) => row.map((value) => value.toExponential()))]),
    gzip: gzipSync(csv(TABLE)),
  }),
)("a file with %s gives the clean table", async (_, content) => {
  const table = await readTable(content);
  expect(table.names).toEqual(NAMES);
  expect(rowsOf(table)).toEqual(ROWS);
});

test("with no header, the first row is data", async () => {
  const table = await readTable(csv(ROWS));
  expect(rowsOf(table)).toEqual(ROWS);
  expect(table.diagnostics).toMatchObject([{ code: "no-header" }]);
});

test.each([[[0, 1, 2]], [[400, 410, 420]], [[2019, 2020, 2021]]])(
  "%j is a header of numbers",
  async (names) => {
    const table = await readTable(csv([names, ...ROWS]));
    expect(table.names).toEqual(names.map(String));
    expect(rowsOf(table)).toEqual(ROWS);
  },
);

test.each([
  ["R's short header", csv([NAMES, ...ROWS.map((row, i) => [`"${i + 1}"`, ...row])], " ")],
  ["R's write.csv", csv([['""', ...NAMES], ...ROWS.map((row, i) => [`"r${i}"`, ...row])])],
  ["pandas' index", csv([["", ...NAMES], ...ROWS.map((row, i) => [i, ...row])])],
  ["pandas' index, saved twice", csv([["Unnamed: 0", ...NAMES], ...ROWS.map((row, i) => [i, ...row])])],
])("%s gives row names", async (_, content) => {
  const table = await readTable(content);
  expect(table).toMatchObject({ names: ["row names", ...NAMES], hasRowNames: true });
  expect(rowsOf(table).map((row) => row.slice(1))).toEqual(ROWS);
});

test("an ambiguous file is refused with the cause, and a setting settles it", async () => {
  const whole = ROWS.map((row) => row.map((value) => Math.abs(Math.round(value)) % 4));
  const counted = csv([[0, 1, 2], ...whole]);
  await expect(readTable(counted)).rejects.toThrow(/row 1 counts up.*Set header/);
  expect((await readTable(counted, { header: "yes" })).rows).toBe(30);
  expect((await readTable(counted, { header: "no" })).rows).toBe(31);

  const grouped = "a\tb\n1,234\t5\n2,500\t6\n";
  await expect(readTable(grouped)).rejects.toThrow(/"2,500".*decimals or thousands/);
  expect((await readTable(grouped, { decimal: "comma" })).values[0]).toBe(1.234);
  expect((await readTable(grouped, { decimal: "point" })).values[0]).toBe(1234);
});

test("a comment is a header only if it has a name for each column", async () => {
  expect(rowsOf(await readTable(`# exported by instrument 7\n${csv(ROWS, " ")}`))).toEqual(ROWS);
  const keyed = csv([["#id", ...NAMES], ...ROWS.map((row, i) => [`s${i}`, ...row])], "\t");
  expect(await readTable(keyed)).toMatchObject({ names: ["id", ...NAMES], rows: 30 });
});

test.each([".", ","])("a %s that may separate thousands is not guessed at", async (mark) => {
  await expect(readTable(`a;b\n886;1${mark}038\n932;948\n`)).rejects.toThrow("decimals or thousands");
});

test("None is missing among numbers and a category among words, and 1.10 is not the id 1.1", async () => {
  const table = await readTable("id,drug,a\n1.1,None,None\n1.10,A,2\n1.2,B,3\n");
  expect([textAt(table, 1, 0), textAt(table, 0, 1), textAt(table, 0, 2)]).toEqual([
    "1.10",
    "None",
    undefined,
  ]);
});

test("fractions in an unnamed first column are not left out silently", async () => {
  const { diagnostics } = await readTable(csv([["", "b", "c"], ...ROWS]));
  expect(diagnostics).toMatchObject([{ code: "row-names" }]);
});

test("marks for missing cells are missing, and ids keep their form", async () => {
  const marks = ["", "NA", "NaN", "#N/A", "n/a", "null"];
  const table = await readTable(
    csv([["id", "a"], ...marks.map((mark, i) => [`00${i}`, mark]), ["12345678901234567891", 2]]),
  );
  expect(rowsOf(table).map((row) => row[1])).toEqual([...marks.map(() => NaN), 2]);
  expect(table.texts.has(1)).toBe(false);
  expect([textAt(table, 1, 0), textAt(table, 6, 0)]).toEqual(["001", "12345678901234567891"]);
});

test.each([
  ["", "is empty"],
  ["a,b\n", "no rows"],
  [csv([...TABLE.slice(0, 5), [1, 2], ...TABLE.slice(5)]), "2 cells in row 6, where 3 are expected"],
  [csv([...TABLE.slice(0, 5), [1, 2, 3, 4], ...TABLE.slice(5)]), "4 cells in row 6, where 3 are expected"],
  [`${csv(TABLE)}1.5,2`, "cut short"],
  [csv([...TABLE.slice(0, 5), [1, '"2', 3], ...TABLE.slice(5)]), "never closed, in row 6"],
])("a broken table is refused: case %#", async (content, message) => {
  await expect(readTable(content)).rejects.toThrow(message);
});

test("rows, quotes, accents and CRLF survive the seams between the pieces of a long file", async () => {
  const rows = Array.from({ length: 60_000 }, (_, i) => [
    `"é, ${"ü".repeat(30 + (i % 7))}\r\n${i}"`,
    i,
    i / 8,
  ]);
  const table = await readTable(csv([["name", "a", "b"], ...rows]).replaceAll(/(?<!\r)\n/g, "\r\n"));
  expect(table.rows).toBe(rows.length);
  const wrong = rows.filter(
    ([name, a, b], i) =>
      textAt(table, i, 0) !== name.slice(1, -1).replace("\r", "") ||
      table.values[3 * i + 1] !== a ||
      table.values[3 * i + 2] !== b,
  );
  expect(wrong).toEqual([]);
});

test("random tables in random dialects are read exactly, and a cut-short one never gives a wrong whole row", async () => {
  for (let seed = 0; seed < 150; seed++) {
    const draw = new Random(2, seed);
    const pick = (items) => items[draw.below(items.length)];
    const names = Array.from({ length: 2 + draw.below(6) }, (_, col) => `${pick(["x", "é", "Gene_"])}${col}`);
    const rows = Array.from({ length: 5 + draw.below(30) }, () =>
      names.map(() => Number((draw.normal() * 100).toFixed(2))),
    );
    const [separator, quote] = [pick([",", ";", "\t", " ", "|"]), pick(["", '"'])];
    const mark = separator === "," ? "." : pick([".", ","]);
    const cells = [names, ...rows].map((row) =>
      row.map((cell) => quote + String(cell).replace(".", mark) + quote),
    );
    const text = csv(cells, separator).replaceAll("\n", pick(["\n", "\r\n"]));
    expect(rowsOf(await readTable(text)), text).toEqual(rows);

    // Text has no end marker, so a cut inside the last cell cannot be seen.
    const cut = text.slice(0, Math.floor(text.length * (0.5 + draw.uniform() / 2)));
    const read = await readTable(cut).then(rowsOf, (error) => void expect(error.kind).toBe("bad-input"));
    if (read) expect(read.slice(0, -1), cut).toEqual(rows.slice(0, read.length - 1));
  }
});
