import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { encode as encodePng } from "fast-png";
import { encode as encodeJpeg } from "jpeg-js";
import { describe, expect, test } from "vitest";
import { filesOnDisk, runWith } from "../../tests/user-files";
import { squareOf } from "../data/pictures/decode";
import { Random } from "../math/random";
import { apply, readRun, throughOnnx } from "../../tests/applying";
import { csv, npy } from "../../tests/file-writers";
import { expectClose } from "../../tests/matrices";

const greySquare = (bytes, side) => squareOf(bytes, side).grey;

describe("pictures", () => {
  /** Dark bars at a height that both halves share, on white. */
  const bar = (height, width = 40) =>
    Uint8Array.from({ length: 4 * width * 40 }, (_, i) =>
      i % 4 === 3 || Math.abs(Math.floor(i / 4 / width) - height) > 4 ? 255 : 0,
    );
  const png = (height) => encodePng({ width: 40, height: 40, data: bar(height) });
  const jpeg = (height) => encodeJpeg({ width: 64, height: 40, data: bar(height, 64) }, 90).data;

  function folderOf(files) {
    const folder = dirname(filesOnDisk({ "read-me.txt": "" })["read-me.txt"]);
    for (const [name, content] of files) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    return folder;
  }
  const HEIGHTS = Array.from({ length: 36 }, (_, i) => 2 + i);
  const labelled = HEIGHTS.map((height) => [`${height < 20 ? "high" : "low"}/${height}.png`, png(height)]);

  test("one folder is cut into halves, with subfolders as labels, and a damaged picture is named", async () => {
    const x = folderOf([...labelled, ["low/torn.png", png(3).subarray(0, 70)]]);
    const { features, rows, warnings, tracks } = await runWith({ x, "picture-size": 8, verdict: true });
    expect([features, rows.train + rows.dev + rows.test, tracks[0].column]).toEqual([
      { x: 32, y: 32 },
      36,
      "folder",
    ]);
    expect(warnings.join(" ")).toContain('damaged or too large: "low/torn.png"');
  });

  test("two folders are paired by base name, whatever their formats", async () => {
    const y = folderOf(HEIGHTS.slice(1).map((height) => [`${height}.JPG`, jpeg(height)]));
    const { correlations, warnings } = await runWith({ x: folderOf(labelled), y, "picture-size": 6, k: 1 });
    expect(correlations.test[0]).toBeGreaterThan(0.95);
    expect(warnings.join(" ")).toContain('no partner of the same name: "2"');
  });

  test("depth, palettes, transparency and a phone's orientation give the same grey", () => {
    const square = (image) => [...greySquare(encodePng({ width: 2, height: 2, channels: 1, ...image }), 2)];
    expect(square({ depth: 16, data: Uint16Array.of(0, 65535, 65535, 0) })).toEqual([0, 255, 255, 0]);
    expect(square({ depth: 1, data: Uint8Array.of(0x40, 0x80) })).toEqual([0, 255, 255, 0]);
    expect(
      square({
        data: Uint8Array.of(1, 0, 0, 1),
        palette: [
          [9, 9, 9, 0],
          [0, 0, 0, 255],
        ],
      }),
    ).toEqual([0, 255, 255, 0]);
    const exif = Buffer.from(
      "ffe100224578696600004d4d002a00000008000101120003000000010006000000000000",
      "hex",
    );
    const turned = greySquare(Buffer.concat([jpeg(4).subarray(0, 2), exif, jpeg(4).subarray(2)]), 4);
    expect(Array.from(turned.subarray(0, 4), (grey) => grey < 128)).toEqual([false, false, false, true]);
  });

  test.each([
    ["t_key_grey.png", "t_ref.png", 0],
    ["t_key_rgb.png", "t_ref.png", 0],
    ["exif6png.png", "a_ref.png", 0],
    ["keeprgb.jpg", "a_ref.png", 3],
    ["b_1bit_interlaced.png", "b_1bit.png", 0],
  ])("%s reads as %s does", (name, partner, slack) => {
    const [found, expected] = [name, partner].map((each) =>
      greySquare(readFileSync(`tests/cases/pictures/${each}`), 28),
    );
    expect(Math.max(...found.map((grey, i) => Math.abs(grey - expected[i])))).toBeLessThanOrEqual(slack);
  });

  test("a grey JPEG with restart markers is read, and one that is cut short is not", () => {
    const bytes = readFileSync("tests/files/grey-restarts.jpg");
    expectClose(greySquare(bytes, 4).subarray(12), [27, 87, 147, 207], 0.01);
    for (const share of [0.3, 0.8, 0.95])
      expect(() => greySquare(bytes.subarray(0, share * bytes.length), 4)).toThrow();
  });

  test("files of other formats are named, and no note speaks of columns", async () => {
    const others = ["other.webp", "other.tif"].map((name) => [
      name,
      readFileSync(`tests/cases/pictures/${name}`),
    ]);
    const { diagnostics } = await runWith({
      x: folderOf([...labelled, ...others, [".DS_Store", ""]]),
      "picture-size": 8,
    });
    expect(diagnostics.find(({ code }) => code === "other-files").files).toEqual([
      "other.tif",
      "other.webp",
      "read-me.txt",
    ]);
    expect(diagnostics.map(({ message }) => message).join()).not.toMatch(/column/);
    await expect(runWith({ x: folderOf(others) })).rejects.toThrow(
      'no file could be read as a PNG or JPEG picture: "other.tif"',
    );
  });

  test("twelve bits in a PNG of sixteen keep their levels, and are scaled as eight would be", async () => {
    const deep = (level) =>
      encodePng({ width: 4, height: 4, channels: 1, depth: 16, data: new Uint16Array(16).fill(level) });
    expect(new Set(HEIGHTS.map((level) => greySquare(deep(level), 4)[0])).size).toBe(HEIGHTS.length);
    const { save } = filesOnDisk({ save: "" });
    await runWith({ x: folderOf(HEIGHTS.map((i) => [`${i}.png`, deep(110 * i)])), "picture-size": 4, save });
    const [{ factor }] = (await readRun(readFileSync(save))).preprocessors;
    expect((factor[0] * 4095) / 257).toBeCloseTo(1, 6);
  });

  /** The two halves share a hue, and every picture is equally light. */
  function hued(count = 60, side = 8) {
    const random = new Random(1);
    return Array.from({ length: count }, () => {
      const hue = random.uniform();
      const rgb = [40 + 180 * hue, 160 - (180 * hue * 0.299) / 0.587, 100];
      const pixels = Uint8Array.from({ length: 3 * side * side }, (_, i) =>
        i < 3 ? 0 : rgb[i % 3] + 6 * random.normal(),
      );
      return { hue, pixels, png: encodePng({ width: side, height: side, channels: 3, data: pixels }) };
    });
  }
  const inFolder = (pictures) =>
    folderOf(pictures.map(({ png }, i) => [`p${String(i).padStart(3, "0")}.png`, png]));

  test("colour is kept where there is some, alike from a folder and from an array", async () => {
    const pictures = hued();
    const [x, settings] = [inFolder(pictures), { "picture-size": 8, k: 1, ridge: 0.01 }];
    const array = filesOnDisk({
      "x.npy": npy(
        pictures.map(({ pixels }) => [...pixels]),
        { type: "u1", shape: [60, 8, 8, 3] },
      ),
    })["x.npy"];
    for (const colour of ["auto", "no"]) {
      const [folder, fromArray] = [
        await runWith({ x, colour, ...settings }),
        await runWith({ x: array, colour, ...settings }),
      ];
      expect(folder.features.x).toBe(colour === "no" ? 32 : 96);
      expect(folder.total.test > 0.9).toBe(colour === "auto");
      expect(fromArray.total.test).toBeCloseTo(folder.total.test, colour === "no" ? 1 : 6);
    }
    expect((await runWith({ x, "data-version": 2, ...settings })).features.x).toBeLessThanOrEqual(32);
    expect((await runWith({ x: folderOf(labelled), colour: "yes", ...settings })).features.x).toBe(96);
  });

  test("a folder is paired with a table, and with details, by file name in any order", async () => {
    const pictures = hued();
    const rows = pictures
      .map(({ hue }, i) => [`scans\\p${String(i).padStart(3, "0")}.PNG`, hue, (i * 7) % 5])
      .reverse();
    const files = filesOnDisk({
      y: csv([["file", "hue", "other"], ...rows.slice(1)]),
      metadata: csv([
        ["shade", "picture"],
        ...rows.map(([name, hue]) => [hue > 0.5 ? "red" : "green", name.slice(6, -4)]),
        ["red", "p999"],
      ]),
      save: "",
    });
    const [x, settings] = [inFolder(pictures), { "picture-size": 8, k: 1 }];
    const { total, features, tracks, diagnostics } = await runWith({
      x,
      ...files,
      ...settings,
      "label-column": "shade",
      verdict: true,
    });
    expect([features, tracks[0].column]).toEqual([{ x: 192, y: 2 }, "shade"]);
    expect(total.test).toBeGreaterThan(0.95);
    expect(
      diagnostics
        .filter(({ severity }) => severity !== "note")
        .flatMap(({ code, files }) => (code === "unpaired-files" ? files : [])),
    ).toEqual(["p059"]);
    const applied = await apply(files.save, "--x", x, "--y", files.y);
    expect([applied.ids.length, applied.ids[0]]).toEqual([59, "p000"]);
    expect(
      Math.max(...applied.x.values.map((value, i) => Math.abs(value - applied.y.values[i]))),
    ).toBeLessThan(0.5);

    const unnamed = filesOnDisk({ y: csv(rows.map((row) => row.slice(1))) });
    await expect(runWith({ x, ...unnamed, ...settings })).rejects.toThrow("holds the file names");
    const twice = filesOnDisk({ y: csv([["file", "hue", "other"], ...rows, rows[0]]) });
    await expect(runWith({ x, ...twice, ...settings })).rejects.toThrow(
      'more than once, so it cannot be paired: "p059"',
    );
  });

  const CONVOLVED = {
    "picture-size": 8,
    method: "dcca",
    k: 2,
    hidden: "c9,c8,16",
    activation: "relu",
    clip: 3,
    gain: 1,
  };

  test.each([
    { iterations: 8 },
    ...["trace-norm", "eckart-young", "barlow-twins", "vicreg", "infonce"].map((objective) => ({
      objective,
      optimizer: "adam",
      epochs: 40,
      "batch-size": 15,
      // The convolutional presets' rate. On batches this small, 0.01 can leave every ReLU unit dead.
      "learning-rate": 0.003,
      "input-noise": 0,
      dropout: 0,
      shift: 1,
    })),
  ])("convolutions learn with %j, and the run, apply and ONNX Runtime agree", async (settings) => {
    const pictures = hued();
    const [x, { save }] = [inFolder(pictures), filesOnDisk({ save: "" })];
    const { total, correlations } = await runWith({ x, ...CONVOLVED, ...settings, split: "100/0/0", save });
    const [applied, run] = [await apply(save, "--x", x, "--y", x), await readRun(readFileSync(save))];
    expect(correlations.train[0]).toBeGreaterThan(0.9);
    expect(
      applied.x.values.reduce((all, value, i) => all + (value * applied.y.values[i]) / 59, 0),
    ).toBeCloseTo(total.train, 3);
    const left = pictures.map(({ pixels }) => [...pixels].filter((_, i) => i % 24 < 12));
    expectClose(await throughOnnx(run, "dcca", 0, left), applied.x, 1e-4);
  });

  test("a grey run takes new colour pictures in grey", async () => {
    const [x, { save }] = [inFolder(hued()), filesOnDisk({ save: "" })];
    const { total } = await runWith({ x, "picture-size": 8, k: 1, colour: "no", split: "100/0/0", save });
    const applied = await apply(save, "--x", x, "--y", x);
    expect(
      applied.x.values.reduce((all, value, i) => all + (value * applied.y.values[i]) / 59, 0),
    ).toBeCloseTo(total.train, 5);
  });

  test("pictures get convolutions by default, and a table beside them keeps dense layers", async () => {
    const [x, brief] = [inFolder(hued()), { method: "dcca", epochs: 0 }];
    const { y } = filesOnDisk({
      y: csv([
        ["file", "a", "b"],
        ...hued().map(({ hue }, i) => [`p${String(i).padStart(3, "0")}`, hue, i % 7]),
      ]),
    });
    const hiddenWith = async (settings) => (await runWith({ x, ...brief, ...settings })).settings.hidden;
    expect((await runWith({ x, ...brief })).warnings.join()).not.toContain("no effect");
    expect(await hiddenWith({ y })).toBe("c16,c32,128/128,128");
    expect(await hiddenWith({ "picture-size": 8 })).toBe("128,128");
    expect(await hiddenWith({ "pretrain-iterations": 1 })).toBe("128,128");
  });

  test("tuning keeps convolutions what they are", async () => {
    const { trials } = await runWith({ x: inFolder(hued()), ...CONVOLVED, iterations: 2, trials: 4 });
    expect(
      JSON.stringify(trials)
        .match(/"hidden":"[^"]*"/g)
        .every((each) => /"c\d+,c\d+,\d+/.test(each)),
    ).toBe(true);
  });

  test.each([
    [{ dataset: "synthetic", hidden: "c4" }, "A convolution needs whole pictures"],
    [{ dataset: "synthetic", shift: 1 }, "A shift needs whole pictures"],
    [{ hidden: "c4,8", "pretrain-iterations": 2 }, "Only dense layers can be pretrained"],
    [{ hidden: "8,c4" }, "the first may be convolutions"],
    [{ shift: 1, optimizer: "lbfgs" }, "Shifts are drawn afresh"],
    [{ shift: 14 }, "out of its frame"],
  ])("%j is refused", async (settings, words) => {
    await expect(runWith(settings)).rejects.toThrow(words);
  });

  test.each([{ pca: 5 }, { "top-features": 20 }])("pictures with %j get no convolution", async (settings) => {
    await expect(runWith({ x: inFolder(hued()), ...CONVOLVED, ...settings })).rejects.toThrow(
      "needs whole pictures",
    );
  });
});
