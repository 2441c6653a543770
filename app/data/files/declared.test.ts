import { constants, deflateRawSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { partsOf, readTable, rowsOf } from "../../../tests/user-files";
import { expand } from "./sparse";
import { columnKinds, idAt, textAt, valueAt, withRows } from "./table";

const readAs = async (version, content) =>
  (await partsOf(content))[0].read({ header: "auto", decimal: "auto", version });
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

describe("ARFF", () => {
  const HEAD =
    "  % about\n\n@RELATION r\n@attribute\t'a b'\tREAL % first\n@attribute c integer [0,9]\n@attribute class{1,2}\n@data % rows\n";

  test.each([
    ["commas", "1.5,2,1\n?,4,2\n"],
    ["tabs", "1.5\t2\t1\r\n?\t4\t2"],
    ["spaces", " 1.5  2 1\n\n? 4 '2'\n"],
    ["mixed separators", "1.5, 2\t1\n? 4,2,\n"],
    ["trailing comments", "1.5,2,1 % it's one, or two\n  % none\n,4,2%\n"],
    ["equal weights", "1.5,2,1,{2}\n?,4,2 { 2 }\n"],
  ])("is read with %s, and its nominal numbers are categories", async (_, rows) => {
    const table = await readTable(HEAD + rows);
    expect(rowsOf(table)).toEqual([
      [1.5, 2, NaN],
      [NaN, 4, NaN],
    ]);
    expect([table.names, textAt(table, 1, 2), codes(table)]).toEqual([["a b", "c", "class"], "2", []]);
  });

  test("keeps what is in quotes, and how an id was written", async () => {
    const table = await readTable(
      `@relation r\n@attribute id numeric\n@attribute s string\n@data\n007,'a, 5% \\'b\\''\n1E02,"?"\n3,?\n4,New York\n`,
    );
    expect([0, 1, 2, 3].map((row) => [idAt(table, row, 0), textAt(table, row, 1)])).toEqual([
      ["007", "a, 5% 'b'"],
      ["1E02", "?"],
      ["3", undefined],
      ["4", "New York"],
    ]);
  });

  test("warns of unequal weights", async () => {
    expect(codes(await readTable(`${HEAD}1,2,1,{5}\n3,4,2\n`))).toEqual(["row-weights"]);
  });

  test.each([
    [`${HEAD}1,2,1\n3,4\n`, "2 values in row 9"],
    [`${HEAD}1,2,'1\n`, "never closed, in row 8"],
    [HEAD, "no rows"],
    ["@relation r\n@attribute a real\n", "cut short"],
    ["@relation r\n@attribute a b real\n@data\n1\n", "no known type in row 2"],
    ["@relation r\n@attribute bag relational\n", "relational"],
  ])("says what is wrong with %j", async (content, problem) => {
    await expect(readTable(content)).rejects.toThrow(problem);
  });

  test("keeps nominal numbers as numbers for data version 2", async () => {
    const content = "@relation r\n@attribute a real\n@attribute class {1,2}\n@data\n1.5,1\n2.5,2\n";
    expect(columnKinds(await readAs(2, content))).toEqual(["numbers", "numbers"]);
    expect(columnKinds(await readAs(3, content))).toEqual(["numbers", "text"]);
  });
});

test.each([2, 3])("blank lines above a CSV take no time to pass in data version %i", async (version) => {
  expect(rowsOf(await readAs(version, `${"\n \n".repeat(50)}a,b\n1,2\n3,5\n`))).toEqual([
    [1, 2],
    [3, 5],
  ]);
});

test.each([
  ["#1.2\n2\t2", undefined],
  ["#1.2\n5\t2", { declared: { rows: 5, columns: 2 }, found: { rows: 2, columns: 2 } }],
  ["#1.2\n2\t3", { declared: { rows: 2, columns: 3 }, found: { rows: 2, columns: 2 } }],
  ["#1.3\n1\t2\t1\t1", undefined],
  ["#1.3\n2\t2\t1\t1", { declared: { rows: 2, columns: 2 }, found: { rows: 1, columns: 2 } }],
])("a GCT that starts %j is held to its size", async (start, particulars) => {
  const { diagnostics } = await readTable(`${start}\nName\tDescription\ts1\ts2\ng1\tx\t1\t2\ng2\ty\t3\t5\n`);
  expect(diagnostics).toMatchObject(particulars ? [{ code: "declared-size", particulars }] : []);
});

describe("GEO", () => {
  const above = `!Series_title\t"A 5" disc, "odd" quotes"\n${`!Sample_protocol\t"${"1,250; ".repeat(1000)}"\n`.repeat(700)}`;
  const head = `${above}!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\n`;
  const [rows, end] = ['"a_at"\t1.5\t2\n"b_at"\t3\t5\n', "!series_matrix_table_end\n"];

  test("passes over a long preamble with stray quotes, and keeps the lines' numbers", async () => {
    const table = await readTable(head + rows + end);
    expect(table).toMatchObject({ names: ["ID_REF", "GSM1", "GSM2"], lines: [704, 705], diagnostics: [] });
    expect(rowsOf(table)).toEqual([
      [NaN, 1.5, 2],
      [NaN, 3, 5],
    ]);
  });

  test("tells an empty table from one that is cut short", async () => {
    await expect(readTable(head + end)).rejects.toThrow("table is empty");
    for (const content of [head + rows, above]) await expect(readTable(content)).rejects.toThrow("cut short");
  });
});

describe("Matrix Market", () => {
  const mtx = (kind, body) => `%%MatrixMarket matrix ${kind}\n% note\n${body}`;

  test.each([
    [
      "coordinate real general",
      "2 2 3\n2 2 NA\n1 2 nan\n1 1 4\n",
      [
        [4, NaN],
        [0, NaN],
      ],
    ],
    [
      "array real general",
      "2 2\n1\nNaN\n3\n4\n",
      [
        [1, 3],
        [NaN, 4],
      ],
    ],
    [
      "coordinate real skew-symmetric",
      "2 2 2\n2 1 3\n2 1 1\n",
      [
        [0, -4],
        [4, 0],
      ],
    ],
    [
      "coordinate pattern symmetric",
      "2 2 2\n2 1\n2 2\n",
      [
        [0, 1],
        [1, 1],
      ],
    ],
  ])("reads %s", async (kind, body, rows) => {
    expect(rowsOf(await readTable(mtx(kind, body)))).toEqual(rows);
  });

  test("stays sparse when it is large", async () => {
    const { sparse, rows, cols } = await readTable(
      mtx("coordinate real general", "30000 20000 2\n9 20000 2.5\n1 1 1\n"),
    );
    expect([rows, cols, expand(sparse.byRows, 8, new Float64Array(cols))[19999]]).toEqual([
      30000, 20000, 2.5,
    ]);
  });

  test("gives the right cells when some rows of a large one are taken", async () => {
    const table = await readTable(mtx("coordinate real general", "30000 20000 2\n9 20000 2.5\n1 1 1\n"));
    const some = withRows(table, [8, 0]);
    expect([0, 1].map((row) => [valueAt(some, row, 0), valueAt(some, row, 19999)])).toEqual([
      [0, 2.5],
      [1, 0],
    ]);
  });

  test.each([
    ["2 2 1\n1 1 -inf\n", "infinite"],
    ["2 2 1\n1 1 1\n2 2 1\n", "more entries"],
    ["2 2 2\n1 1 1\n", "cut short"],
    ["2 2 1\nNaN 1 1\n", "cut short"],
    ["2 2 9000000000\n1 1 1\n", "cut short"],
  ])("refuses %j", async (body, problem) => {
    await expect(readTable(mtx("coordinate real general", body))).rejects.toThrow(problem);
  });
});

describe("gzip", () => {
  const member = gzipSync(Buffer.alloc(2 ** 24));

  test("that unpacks past the limit is refused without being held", { tags: ["slow"] }, async () => {
    const before = process.resourceUsage().maxRSS;
    await expect(partsOf(Buffer.concat(Array(130).fill(member)))).rejects.toThrow(
      "the limit is 2,000,000,000",
    );
    expect(process.resourceUsage().maxRSS - before).toBeLessThan(500_000);
  });

  test("whose length has wrapped around is refused once it outgrows its claim", async () => {
    const block = deflateRawSync(Buffer.alloc(2 ** 24), { finishFlush: constants.Z_FULL_FLUSH });
    // An empty last block, a checksum, and 2²⁵, which is what 258 blocks leave over 2³².
    const end = Buffer.of(3, 0, 0, 0, 0, 0, 0, 0, 0, 2);
    const content = Buffer.concat([member.subarray(0, 10), ...Array(258).fill(block), end]);
    await expect(partsOf(content)).rejects.toThrow("holds 4,328,521,728 bytes");
  });

  test("that only starts as if it would is read", async () => {
    const rows = (count, line) => Buffer.from(line.repeat(count));
    const content = Buffer.concat([
      gzipSync("%%MatrixMarket matrix array real general\n2 1\n"),
      gzipSync(rows(2 ** 15, `${"%".repeat(1000)}\n`)),
      gzipSync(rows(2 ** 13, `${"%".repeat(1000)}\n`), { level: 0 }),
      gzipSync("3\n4\n"),
    ]);
    expect(rowsOf(await readTable(content))).toEqual([[3], [4]]);
  });
});
