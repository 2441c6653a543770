/** A second input for each kind of layout, with other names, sizes and separators. Each must give the clean tables' result. */
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { csv } from "../../tests/file-writers";
import { readTable, rowsOf, runOn } from "../../tests/user-files";
import { linkedRows } from "../../tests/simulated-studies";
import { idsOf } from "../data/columns/ids";

const [X, Y] = linkedRows(11, 26, [5, 3]).map((view) =>
  view.map((row) => row.map((value) => Number((20 + value).toFixed(3)))),
);
const IDS = X.map((_, i) => `mouse-${i + 3}b`);
const GENES = ["Actb", "Gapdh", "Il6", "Tnf", "Sox2"];
const upright = (names, rows, ids = IDS, id = "animal") => [
  [id, ...names],
  ...rows.map((row, i) => [ids[i], ...row]),
];
/** A row for each gene, with these columns before the samples. */
const byGene = (header, cellsOf, ids = IDS) => [
  [...header, ...ids],
  ...GENES.map((gene, j) => [...cellsOf(gene, j), ...X.map((row) => row[j])]),
];
const backwards = ([header, ...rows]) => [header, ...rows.toReversed()];
const SECOND = (ids = IDS, id = "animal") => csv(backwards(upright(["p", "q", "r"], Y, ids, id)), ";");
const CLEAN = csv(upright(GENES, X));

const fit = (x, settings = {}, y = SECOND()) =>
  runOn({ x, y }, { split: "100/0/0", "id-column": "animal", ...settings });
const TURNED = { transpose: "yes/no" };
const lines = (...parts) =>
  parts.map((part) => (Array.isArray(part) ? csv(part, "\t") : `${part}\n`)).join("");
const withRows = (rows, ...more) => [rows[0], ...more, ...rows.slice(1)];

describe("gives the clean result", async () => {
  test.each([
    [
      "an instrument's sections",
      lines(
        "[Header]",
        ...Array.from({ length: 60 }, (_, i) => `Setting ${i}\t${i}`),
        "[Data]",
        upright(GENES, X),
      ),
      {},
      "title",
    ],
    [
      "a SOFT table",
      lines(
        "^SAMPLE = GSM1",
        "!Sample_title = liver",
        "!sample_table_begin",
        byGene(["ID_REF"], (gene) => [gene]),
        "!sample_table_end",
      ),
      TURNED,
      "footer",
    ],
    [
      "GCT 1.2",
      lines(
        "#1.2",
        "5\t26",
        byGene(["Name", "Description"], (gene, j) => [gene, 9000 + j]),
      ),
      TURNED,
      '"Description"',
    ],
    [
      "two more header rows",
      csv(withRows(upright(GENES, X), ["", "ng", "", "ng", "", ""], ["code", "A", "B", "C", "D", "E"]), "|"),
      {},
      "rows 2, 3",
    ],
    [
      "cBioPortal's gene ids",
      lines(byGene(["Hugo_Symbol", "Entrez_Gene_Id"], (gene, j) => [gene, 60 + j])),
      TURNED,
      "Entrez_Gene_Id",
    ],
    [
      "an annotation with an unknown name",
      csv(
        byGene(["probe", "Spot"], (gene, j) => [gene, 70_000 + j]),
        ";",
      ),
      TURNED,
      '"Spot"',
    ],
    [
      "a closing column of means",
      csv(byGene(["gene"], (gene) => [gene]).map((row, i) => [...row, i ? 20 : "Mean"])),
      TURNED,
      '"Mean"',
    ],
    [
      "STAR's counters",
      lines(
        withRows(
          byGene(["gene"], (gene) => [gene]),
          ["N_unmapped", ...IDS.map((_, i) => i * i)],
        ),
      ),
      TURNED,
      "N_unmapped",
    ],
    [
      "features named by numbers",
      csv(
        byGene(["wavenumber"], (_, j) => [1650 + 12 * j]),
        ";",
      ),
      TURNED,
      "",
    ],
    [
      "a row of labels",
      lines(
        withRows(
          byGene(["m/z"], (_, j) => [101.5 + j]),
          ["Class", ...IDS.map((_, i) => "xy"[i % 2])],
        ),
      ),
      TURNED,
      "",
    ],
    [
      "a long table",
      csv(
        [
          ["analyte", "animal", "sex", "concentration"],
          ...IDS.flatMap((id, i) => GENES.map((gene, j) => [gene, id, "fm"[i % 2], X[i][j]])),
        ],
        ";",
      ),
      {},
      "long table",
    ],
    [
      "ARFF",
      `@RELATION r\n@ATTRIBUTE animal string\n${GENES.map((gene) => `@ATTRIBUTE '${gene} x' REAL\n`).join("")}@DATA\n% rows\n${csv(X.map((row, i) => [`'${IDS[i]}'`, ...row]))}`,
      {},
      "",
    ],
    [
      "gzip in several members",
      Buffer.concat([CLEAN.slice(0, 200), CLEAN.slice(200), ""].map((part) => gzipSync(part))),
      {},
      "",
    ],
    ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le"), { encoding: "utf-16le/utf-8" }, ""],
    [
      "rows and columns that the user lists",
      csv(
        withRows(
          byGene(["gene", "w1"], (gene) => [gene, 21]),
          ["blank", 0, ...IDS.map((_, i) => i % 5)],
        ),
      ),
      { ...TURNED, "skip-rows": "blank/auto", "skip-columns": "2/auto" },
      "",
    ],
    [
      "ids that R has renamed",
      csv(
        upright(
          GENES,
          X,
          IDS.map((id) => id.replace("-", ".").toUpperCase()),
        ),
      ),
      { "id-match": "loose" },
      "",
    ],
  ])("with %s", async (_, x, settings, note) => {
    const [clean, result] = [await fit(CLEAN), await fit(x, settings)];
    expect(result.correlations.train).toEqual(
      clean.correlations.train.map((value) => expect.closeTo(value, 9)),
    );
    expect([result.rows.train, result.warnings]).toEqual([26, []]);
    expect(result.notes.join(" ")).toContain(note);
  });

  test("with merged cells, and with times as ids", async () => {
    const result = await runOn(
      {
        x: readFileSync("tests/files/merged.xlsx"),
        y:
          "when\tv\n" +
          [7, 2, 5, 0, 3, 6, 1, 4].map((i) => `2025-06-0${i + 1}T0${i}:30\t${i * i}\n`).join(""),
      },
      { split: "100/0/0", "id-column": "when", "x-columns": "rain", "label-column": "plot" },
    );
    expect([result.rows.train, result.correlations.train[0]]).toEqual([8, expect.closeTo(1, 9)]);
    const table = await readTable(readFileSync("tests/files/merged.xlsx"), { part: "R&D" });
    expect(idsOf(table, 1)).toEqual([...Array(4).fill("north"), ...Array(4).fill("south")]);
  });

  test("with Matrix Market, dense or symmetric", async () => {
    const dense = `%%MatrixMarket matrix array real general\r\n26 5\r\n${GENES.flatMap((_, j) => X.map((row) => row[j])).join("\r\n")}`;
    expect(rowsOf(await readTable(dense))).toEqual(X);
    expect(
      rowsOf(await readTable("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n")),
    ).toEqual([
      [1, 1],
      [1, 0],
    ]);
    await expect(readTable(dense.slice(0, 300))).rejects.toThrow("cut short");
  });
});

test("a skipped column is a feature once it is named, and keeps its position", async () => {
  const x = csv(
    upright(
      [...GENES, "__ambiguous"],
      X.map((row, i) => [...row, (i * i) % 7]),
    ),
  );
  expect((await fit(x)).features.x).toBe(5);
  expect((await fit(x, { "x-columns": "2-7" })).features.x).toBe(6);
  await expect(fit(x, { "skip-columns": "Lenght/auto" })).rejects.toThrow('has no "Lenght" to skip');
});

describe("ids", () => {
  const NUMBERS = IDS.map((_, i) => 73_000 + 37 * i);

  test("that are plain numbers, in another order and under any name, are asked about", async () => {
    const { warnings } = await fit(
      csv(upright(GENES, X, NUMBERS, "lfdn")),
      { "id-column": "" },
      SECOND(NUMBERS, "nr"),
    );
    expect(warnings[0]).toMatch(/different order.*--id-column lfdn,nr/);
    expect(warnings[1]).toMatch(/"lfdn".*Is it an id\?.*--x-columns 2-6/);
  });

  test("with a suffix are refused with the match that would join them, and then join", async () => {
    const barcodes = NUMBERS.map((number) => `HT-${number}`);
    const [x, y] = [
      csv(
        upright(
          GENES,
          X,
          barcodes.map((id) => `${id}-rna-L2`),
        ),
      ),
      SECOND(barcodes),
    ];
    await expect(fit(x, {}, y)).rejects.toThrow("set id-match to 8");
    expect((await fit(x, { "id-match": 8 }, y)).total).toEqual((await fit(CLEAN)).total);
  });

  test("that lose many rows in a join give a warning", async () => {
    expect((await fit(csv(upright(GENES, X.slice(0, 20))))).warnings).toEqual([
      expect.stringContaining("6 rows left out"),
    ]);
  });
});

test("Stata's marks are missing, and another code can be made so", async () => {
  const holed = (mark) => csv(upright(GENES, X.with(4, X[4].with(2, mark))), "\t");
  expect((await fit(holed(".b"))).rows.train).toBe(25);
  await expect(fit(holed("n.d."))).rejects.toMatchObject({
    remedy: { choices: { "missing-values": "n.d." } },
  });
  expect((await fit(holed("n.d."), { "missing-values": "n.d." })).rows.train).toBe(25);
});

test.each([
  ["Stata", Buffer.from([0x71, 1, 1, 0, 0, 3])],
  [
    "version 4",
    Buffer.concat([Buffer.from(Int32Array.of(0, 2, 2, 0, 2).buffer), Buffer.from("X\0"), Buffer.alloc(32)]),
  ],
  ["safetensors", Buffer.from('\x40\0\0\0\0\0\0\0{"x":{"dtype":"F32"', "latin1")],
  ["sparse ARFF", "@relation r\n@attribute a real\n@data\n{0 1}\n"],
])("%s is refused by name", async (name, content) => {
  await expect(readTable(content)).rejects.toThrow(name);
});
