import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { partsOf, readTable, rowsOf, runWith } from "../../../tests/user-files";
import { Random } from "../../math/random";
import { guessLayout } from "../sources/guess-layout";
import { TableReader } from "../sources/table-reader";
import { frameTable } from "./frame";
import { columnKinds, textAt } from "./table";

const fixture = (name) => readFileSync(`tests/files/${name}`);
const read = (name, part) => readTable(fixture(name), { part });
const A = [
  [1, 0, 3],
  [0, 5, 6],
  [7, 0, 0],
  [10, 11, 0],
];
const IDS = ["m1", "m2", "é3", "m4"];
const afterIds = (table) => rowsOf(table).map((row) => row.slice(1));

/** Each column by its name: numbers as numbers, text as strings, and null where a cell is missing. */
function columnsOf(table) {
  const cell = (row, col) => (Number.isNaN(row[col]) ? undefined : row[col]);
  return Object.fromEntries(
    table.names.map((name, col) => [
      name,
      rowsOf(table).map((row, i) => cell(row, col) ?? textAt(table, i, col) ?? null),
    ]),
  );
}

const DETAILS = {
  sample: IDS,
  x: [1.5, null, -2, 0.25],
  n: [1, 2, null, 4],
  code: ["007", "1.10", null, "NA"],
  dose: ["10", "20", "10", null],
  flag: ["TRUE", "FALSE", null, "TRUE"],
  key: ["9007199254740993", "9007199254740994", "3", "4"],
};

test.each(["frame.parquet", "frame.feather"])("%s gives each column by its type", async (name) => {
  const table = await read(name);
  expect(columnsOf(table)).toEqual({
    ...DETAILS,
    day: ["2024-02-01", "1969-12-31", null, "2024-02-04"],
    when: ["2024-02-01", "1969-12-31 23:59:59.000001", null, "2024-02-04 10:30:00"],
    price: [1.25, null, -3.5, 0],
    vector_1: [1, 3, null, 7],
    vector_2: [2, 4, null, 8],
  });
  expect([table.names[0], table.hasRowNames]).toEqual(["sample", true]);
  expect(table.diagnostics).toMatchObject([
    { code: "nested-columns", severity: "warning", particulars: { names: ["ragged", "record"] } },
  ]);
});

test.each(["zstd.parquet", "gzip.parquet", "brotli.parquet", "lz4.parquet", "zstd.feather"])(
  "%s is unpacked, and pandas' own numbering is no column",
  async (name) => expect(rowsOf(await read(name))).toEqual(Array(50).fill(A).flat()),
);

test("LZ4 blocks are joined, and an Arrow stream is read", async () => {
  expect([...(await read("blocks.feather")).values]).toEqual(Array.from({ length: 30000 }, (_, i) => i % 7));
  expect(rowsOf(await read("stream.arrow"))).toEqual(A);
});

test("an index is never a feature, however pandas stores it", async () => {
  const [unnamed, range, two] = await Promise.all(
    ["unnamed-index", "range-index", "two-indexes"].map((name) => read(`${name}.parquet`)),
  );
  expect([unnamed.hasRowNames, columnsOf(unnamed)["row names"]]).toEqual([true, IDS]);
  expect([range.hasRowNames, columnsOf(range).subject]).toEqual([true, [101, 102, 103, 104]]);
  expect(columnsOf(two)).toMatchObject({ subject: ["1", "1", "2", "2"], visit: ["1", "2", "1", "2"] });
  expect(columnKinds(two)).toEqual(["text", "text", "numbers", "numbers", "numbers"]);
});

test("an infinity is a stray word, and bytes are no features", () => {
  const table = frameTable("f", [
    { name: "ratio", cells: [1, Infinity] },
    { name: "hash", cells: [Uint8Array.of(1), Uint8Array.of(2)], holds: "bytes" },
  ]);
  expect(columnsOf(table)).toEqual({ ratio: [1, "Infinity"] });
});

test("a CSV whose first column is called PAR1 is text", async () => {
  expect((await readTable("PAR1,PAR2\n1,2\n3,5\n")).names).toEqual(["PAR1", "PAR2"]);
});

describe("AnnData", () => {
  test.each(["X", "layers.dense", "layers.by_gene", "raw.X"])("gives %s with its names", async (part) => {
    const table = await read("cells.h5ad.gz", part);
    expect([table.names, columnsOf(table).sample, afterIds(table)]).toEqual([
      ["sample", "g1", "g2", "g3"],
      IDS,
      A,
    ]);
  });

  test("gives obsm and obs", async () => {
    const columns = async (part) => columnsOf(await read("cells.h5ad.gz", part));
    expect(await columns("obsm.X_pca")).toEqual({
      sample: IDS,
      X_pca_1: [1, 0, 7, 10],
      X_pca_2: [0, 5, 0, 11],
    });
    expect(await columns("obsm.protein")).toEqual({ sample: IDS, CD3: [0, 5, 0, 11], CD4: [3, 6, 0, 0] });
    expect(await columns("obs")).toEqual({
      ...DETAILS,
      site: ["u", null, "v", "u"],
      kept: ["TRUE", "FALSE", "TRUE", "TRUE"],
    });
  });

  test("names a compression that is not read", async () => {
    await expect(read("lzf.h5ad.gz", "X")).rejects.toThrow("compressed with lzf");
  });

  test("gives X as a view and obs as the third table, when no part is named", async () => {
    const [x, y] = ["a.h5ad", "b.csv"].map((name) => `tests/cases/h5ad/${name}`);
    const run = await runWith({
      x,
      y,
      metadata: x,
      "id-column": "sample",
      covariates: "site",
      split: "100/0/0",
    });
    expect(run.rows.train).toBe(36);
  });
});

test("BIOM has a row for each sample, and numbers in its metadata are numbers", async () => {
  const table = await read("taxa.biom.gz", "table");
  expect([table.names, afterIds(table)]).toEqual([["row names", "t1", "t2", "t3"], A]);
  expect(columnsOf(await read("taxa.biom.gz", "metadata"))).toEqual({
    "row names": IDS,
    site: ["gut", "skin", "gut", null],
    "pH/water": [6.5, 7, null, 8],
  });
});

describe("the page's guess", () => {
  const cells = new File([fixture("cells.h5ad.gz")], "cells.h5ad");
  const csv = (name, header, cellsOf) =>
    new File([[header, ...IDS.map((id, i) => [id, ...cellsOf(i)])].join("\n")], name);
  const other = csv("other.csv", "sample,a,b,c", (i) => A[i]);
  const guess = (...files) => guessLayout(new TableReader(), files);

  test("pairs a lone file's X with its other measurements, and not with its own PCA", async () => {
    expect((await guess(cells)).choices).toEqual({
      "x-part": "X",
      "y-part": "obsm.protein",
      "metadata-part": "obs",
    });
  });

  test("pairs X with a second file, and takes obs unless there is a table of details", async () => {
    const two = await guess(other, cells);
    expect(two.choices).toEqual({ "x-part": "X", "metadata-part": "obs" });
    expect([two.files.y.name, two.files.metadata.name]).toEqual(["other.csv", "cells.h5ad"]);
    const three = await guess(
      other,
      cells,
      csv("samples.csv", "sample,diet", (i) => ["ab"[i % 2]]),
    );
    expect([three.choices, three.files.metadata.name]).toEqual([{ "x-part": "X" }, "samples.csv"]);
  });
});

describe.each(["frame.parquet", "frame.feather", "stream.arrow", "cells.h5ad.gz", "taxa.biom.gz"])(
  "%s",
  (name) => {
    const whole = name.endsWith(".gz") ? gunzipSync(fixture(name)) : fixture(name);
    const readAll = async (bytes) =>
      (await partsOf(bytes)).map((part) => part.read({ header: "auto", decimal: "auto" }));

    test("is refused when cut short", async () => {
      for (const length of [16, whole.length >> 2, whole.length >> 1, whole.length - 8, whole.length - 1])
        await expect(readAll(whole.subarray(0, length)), `${length} bytes`).rejects.toThrow("cut short");
    });

    test("fails only with a message for the user when a byte is changed", async () => {
      const random = new Random(1);
      for (let trial = 0; trial < 40; trial++) {
        const bytes = Uint8Array.from(whole);
        bytes[random.below(bytes.length)] = random.below(256);
        const outcome = await readAll(bytes).then(
          () => "read",
          ({ kind }) => kind,
        );
        expect(outcome, `trial ${trial}`).toMatch(/^(read|bad-input)$/);
      }
    });
  },
);
