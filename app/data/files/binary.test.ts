import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { idx, IDX_CODES, mat5, npy, TYPES } from "../../../tests/file-writers";
import { partsOf, readTable, rowsOf } from "../../../tests/user-files";
import { Random } from "../../math/random";
import { openFile } from "./open-file";
import { textAt } from "./table";

const fixture = (name) => readFileSync(`tests/files/${name}`);
const read = (name, part) => readTable(fixture(name), { part });
const A = [
  [1, 0, 3],
  [0, 5, 6],
  [7, 0, 0],
  [10, 11, 0],
];
const readAll = async (bytes) =>
  (await partsOf(bytes)).map((part) => part.read({ header: "auto", decimal: "auto" }));

test.each([
  ...["half", "extended", "fortran"].map((part) => ["arrays.npz", part]),
  ...["version-5.mat", "version-7.3.mat"].flatMap((name) =>
    ["X{1}", "study.first", "study.inner.second", "S"].map((part) => [name, part]),
  ),
  ["book.xlsx", "Plain"],
])("%s gives the matrix saved as %s", async (name, part) => {
  expect(rowsOf(await read(name, part))).toEqual(A);
});

test.each(["arrays.npz", "version-5.mat", "version-7.3.mat"])(
  "%s gives its images and ids, and refuses complex numbers",
  async (name) => {
    const images = await read(name, "images");
    expect(images.image).toEqual({ height: 3, width: 4, channels: 1 });
    expect([...images.values]).toEqual([...Array(24).keys()]);
    const ids = await read(name, "ids");
    expect([0, 1, 2, 3].map((row) => textAt(ids, row, 0))).toEqual(["m1", "m2", "é3", "m4"]);
    await expect(read(name, "waves")).rejects.toThrow("complex numbers");
  },
);

test("a logical sparse matrix is 0 and 1", async () => {
  expect(rowsOf(await readTable(mat5(A, { logical: true }), { part: "X" }))).toEqual(
    A.map((row) => row.map(Math.sign)),
  );
});

test("booleans are 0 and 1, and pickled arrays are refused", async () => {
  expect(rowsOf(await read("arrays.npz", "flags"))).toEqual(A.map((row) => row.map(Math.sign)));
  await expect(read("arrays.npz", "objects")).rejects.toThrow("pickled");
});

test("a workbook lists the sheets that hold something, and reads an untidy one", async () => {
  expect((await partsOf(fixture("book.xlsx"))).map(({ name }) => name)).toEqual(["Plain", "Untidy"]);
  const table = await read("book.xlsx", "Untidy");
  expect(table).toMatchObject({ names: ["id", "day", "a", "b", "c"], lines: [4, 5, 6, 7] });
  expect([textAt(table, 0, 0), textAt(table, 0, 1)]).toEqual(["007", "2024-02-01"]);
  expect(rowsOf(table).map((row) => row.slice(2))).toEqual([
    [1, 0.5, 3],
    [NaN, 5, NaN],
    [7, 0, 0],
    [10, 11, 0],
  ]);
});

describe.each([
  ["npy", npy, TYPES],
  ["IDX", idx, Object.keys(IDX_CODES)],
  ["MAT 5", mat5, TYPES],
  ["gzipped npy", (...given) => gzipSync(npy(...given)), TYPES],
])("random %s files", (_, write, types) => {
  function sample(seed) {
    const random = new Random(seed);
    const type = types[seed % types.length];
    const value = () =>
      type[0] === "f"
        ? Math.fround(random.normal())
        : random.below(2 ** Math.min(8 * type[1], 32)) -
          (type[0] === "i" ? 2 ** Math.min(8 * type[1] - 1, 31) : 0);
    const cols = 1 + random.below(6);
    const rows = Array.from({ length: 2 + random.below(6) }, () => Array.from({ length: cols }, value));
    const flip = () => random.below(2) === 0;
    return {
      random,
      rows,
      bytes: write(rows, { type, little: flip(), fortran: flip(), compressed: flip() }),
    };
  }

  test("are read exactly", async () => {
    for (let seed = 0; seed < 100; seed++) {
      const { rows, bytes } = sample(seed);
      expect((await readAll(bytes)).map(rowsOf)).toEqual([rows]);
    }
  });

  test("are refused when cut short anywhere", async () => {
    for (let seed = 0; seed < 10; seed++) {
      const { bytes } = sample(seed);
      for (let length = 0; length < bytes.length; length++) {
        await expect(
          readAll(bytes.subarray(0, length)),
          `seed ${seed}, ${length} bytes`,
        ).rejects.toMatchObject({ kind: "bad-input" });
      }
    }
  });

  test("fail only with a message for the user when a byte is changed", async () => {
    for (let seed = 0; seed < 300; seed++) {
      const { random, bytes } = sample(seed);
      bytes[random.below(bytes.length)] = random.below(256);
      expect(
        await readAll(bytes).then(
          () => "read",
          ({ kind }) => kind,
        ),
        `seed ${seed}`,
      ).toMatch(/^(read|bad-input)$/);
    }
  });
});

test.each(["arrays.npz", "book.xlsx", "version-5.mat", "version-7.3.mat"])(
  "%s is refused when cut short",
  async (name) => {
    for (const share of [0.31, 0.77, 0.99]) {
      const bytes = fixture(name);
      await expect(partsOf(bytes.subarray(0, share * bytes.length))).rejects.toThrow("cut short");
    }
  },
);

test("sizes past the limits are refused on the claim alone", async () => {
  for (const write of [npy, idx, mat5])
    await expect(readAll(write(A, { shape: [1e6, 1e5] }))).rejects.toThrow(/limit of [25]\d0,000,000 cells/);

  function claimingTooMuch(level) {
    const archive = Buffer.from(zipSync({ "a.npy": npy(A) }, { level }));
    archive.writeUInt32LE(4e9, archive.lastIndexOf("PK\x01\x02") + 24);
    return archive;
  }
  await expect(partsOf(claimingTooMuch(0))).rejects.toThrow("4,000,000,000 bytes, and the limit is");
  // So few deflated bytes cannot hold that much.
  await expect(partsOf(claimingTooMuch(6))).rejects.toThrow("damaged");

  const huge = { name: "huge.csv", size: 3e9, arrayBuffer: () => expect.unreachable() };
  await expect(openFile(huge)).rejects.toThrow("huge.csv holds 3,000,000,000 bytes");
});

test.each([
  [".xls", Buffer.from("d0cf11e0a1b11ae1", "hex"), "save it as .xlsx"],
  [".rda", gzipSync("RDX3\nX\n\0\0\0\x03"), "write.csv"],
  [".rds", gzipSync("X\n\0\0\0\x03"), "write.csv"],
  ["a pickle", Buffer.from("800495", "hex"), "np.savez"],
  ["a PyTorch file", zipSync({ "archive/data.pkl": Buffer.of(1) }), "np.savez"],
  ["Feather 1", "FEA1\0\0\0\0", "save it again"],
  ["BIOM 1", '{"id": null, "format": "Biological Observation Matrix 1.0.0"', "--to-hdf5"],
  ["UTF-16", Buffer.from("\ufeffa,b\n1,2\n", "utf16le"), "UTF-8"],
])("%s is recognised, with a way to convert it", async (_, content, advice) => {
  await expect(readTable(content)).rejects.toThrow(advice);
});
