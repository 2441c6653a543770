import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { csv } from "../../../tests/file-writers";
import { expectClose, fromRows } from "../../../tests/matrices";
import { filesOnDisk, runOn, runWith } from "../../../tests/user-files";
import { linkedRows, named } from "../../../tests/simulated-studies";
import { chirp, corpus, txy, wav } from "../../../tests/recordings";
import reference from "../../../tests/reference/mfcc.json";
import { applyCommand } from "../../cli/apply-command";
import { columnDots, columnOf, unitColumns } from "../../math/matrix";
import { Random } from "../../math/random";
import { resolveSettings } from "../../run/choices";
import { shapeOf } from "../dataset";
import { SPLITS } from "../views";
import { frameCentre } from "./frames";
import { mfccs } from "./mfcc";
import { pairFiles } from "./pair-files";
import { readRecordings } from "./recordings";
import { simulatedRows } from "./simulated-set";
import { SIMULATED_SHAPE } from "./simulated-shape";
import { readWav } from "./wav";

const asFiles = (contents) => Object.entries(contents).map(([name, content]) => new File([content], name));
const heard = (bytes) => readWav(new File([bytes], "a.wav"));
const folderOf = (files) => dirname(Object.values(filesOnDisk(files))[0]);

test.each(reference.cases)("MFCCs at $rate Hz are librosa's", async ({ rate, frames }) => {
  expectClose(mfccs(await heard(wav(rate, [chirp(rate)]))), fromRows(frames), 1e-6);
});

test.each(["8", "24", "32", "32f", "64"])("stereo WAV of depth %s gives the same samples", async (depth) => {
  const samples = chirp(8000);
  const { samples: got } = await heard(
    wav(8000, [samples.map((each) => 2 * each), samples.map(() => 0)], depth),
  );
  expectClose(got, samples, depth === "8" ? 0.03 : 1e-3);
});

test("12-bit samples, which stand at the top of 16, are as loud as 16-bit ones", async () => {
  const bytes = wav(8000, [chirp(8000).map((each) => (16 * Math.round(2047 * each)) / 32767)]);
  const twelve = bytes.with(34, 12);
  expect((await heard(twelve)).samples).toEqual((await heard(bytes)).samples);
});

test("a WAV file that is cut short is refused", async () => {
  const bytes = wav(8000, [chirp(8000)]);
  for (let length = 0; length < bytes.length; length += 13)
    await expect(heard(bytes.subarray(0, length))).rejects.toMatchObject({ kind: "bad-input" });
});

describe.each([16000, 22050, 44100])("at %i Hz", (rate) => {
  const time = frameCentre(1234);
  const jump = (t) => Array(16).fill(t < time ? 0 : 1000);
  const inMilliseconds = csv([
    ["x", "time (ms)"],
    ...Array.from({ length: 6000 }, (_, i) => [jump(0.1 + i / 400)[0], 100 + i * 2.5]),
  ]);

  test.each([
    ["txy", txy(13, jump)],
    ["csv", inMilliseconds],
  ])("a click and a pellet's jump in a .%s fall in one frame", async (ending, tracks) => {
    const click = new Float32Array(13 * rate);
    click[Math.round(time * rate)] = 0.9;
    const { x, y } = (await readRecordings(asFiles({ "a.wav": wav(rate, [click]), [`a.${ending}`]: tracks })))
      .tables;
    const loudness = columnOf(x, 1);
    const frame = loudness.indexOf(Math.max(...loudness));
    expect(x.texts.get(0).get(frame)).toBe(`a ${time.toFixed(4)} s`);
    const pellet = columnOf(y, 1);
    expect([pellet[frame - 1], pellet[frame + 1]]).toEqual([0, 1000]);
  });
});

test("audio too coarse to share the others' features is refused", async () => {
  const files = { ...corpus(2), "tp1.wav": wav(8000, [new Float32Array(16_000)]) };
  await expect(readRecordings(asFiles(files))).rejects.toThrow("tp1 up to 4000 Hz");
});

test("files pair by base name, within a speaker's folder first", () => {
  const names = [
    "A/t1.wav",
    "B/t1.wav",
    "B/t1.txy",
    "A/t1.TXY",
    "wav/t2.wav",
    "tracks/t2.txy",
    "wav/t2.lab",
    "t3.wav",
    "t4.txy",
    "A/._t1.wav",
  ];
  const { pairs, alone } = pairFiles(names.map((name) => ({ name })));
  expect(pairs.map(({ name, tracks }) => `${name} ${tracks.name}`)).toEqual([
    "A/t1 A/t1.TXY",
    "B/t1 B/t1.txy",
    "t2 tracks/t2.txy",
  ]);
  expect(alone).toEqual(["t3.wav", "t4.txy"]);
});

test("a folder gives the paper's features, counts mistracked frames, and names files with no partner", async () => {
  const files = corpus(5);
  const { features, rows, notes } = await runWith({
    x: folderOf({ ...files, "extra.wav": files["tp0.wav"] }),
    method: "cca",
  });
  expect(features).toEqual({ x: 273, y: 112 });
  // Four lost samples reach into three frames, and so into three windows.
  expect(rows).toEqual({ train: 3 * 197, dev: 197, test: 197, dropped: 15 });
  expect(notes.join()).toContain('no partner: "extra.wav"');
});

test("one utterance cannot be split, but can be trained on, saved and applied", async () => {
  const { "tp0.wav": x, "tp0.txy": y, save } = filesOnDisk({ ...corpus(1), save: "" });
  await expect(runWith({ x, y })).rejects.toThrow(/1 utterance.*100\/0\/0/);
  const { correlations } = await runWith({ x, y, split: "100/0/0", missing: "mean", ridge: 1, k: 2, save });
  const cells = (await applyCommand([save, "--x", x, "--y", y]))
    .trimEnd()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
  const [a, b] = [1, 3].map((col) =>
    unitColumns(fromRows(cells.map((row) => row.slice(col, col + 2).map(Number)))),
  );
  expectClose(columnDots(a, b), correlations.train, 1e-6);
});

test(
  "no simulated utterance falls in two splits, and each is tested in one of five folds",
  { tags: "slow" },
  () => {
    const tested = [1, 2, 3, 4, 5].flatMap((fold) => {
      const data = simulatedRows(
        resolveSettings({ dataset: "simulated-speech", folds: "5", fold: String(fold) }),
      );
      expect(shapeOf(data)).toEqual(SIMULATED_SHAPE);
      const names = SPLITS.map((split) => [
        ...new Set(data.details.rows[split].ids.map((id) => id.split(" ")[0])),
      ]);
      expect(new Set(names.flat()).size).toBe(names.flat().length);
      return names[2];
    });
    expect(new Set(tested).size).toBe(100);
  },
);

describe("context windows on a table", () => {
  test("find a link that lags", async () => {
    const [x, y] = linkedRows(1, 1002, [2, 2], 1);
    const files = { x: csv(named("a", x.slice(2))), y: csv(named("b", y.slice(0, -2))) };
    const best = async (context) => (await runOn(files, { method: "cca", context, k: 1 })).total.test;
    expect(await best(1)).toBeLessThan(0.2);
    expect(await best(5)).toBeGreaterThan(0.4);
  });

  test("never cross a group, even where groups take turns", async () => {
    const random = new Random(1);
    const rows = Array.from({ length: 60 }, (_, i) => [`s${i % 3}`, random.normal(), random.normal()]);
    const result = await runOn(
      { x: csv([["who", "a", "b"], ...rows]) },
      { "x-columns": "a", "group-column": "who", context: 3, split: "100/0/0" },
    );
    expect([result.rows.train, result.features.x]).toEqual([54, 3]);
  });
});

const MOCHA = "../shared/data/mocha/fsew0_001";
test.skipIf(!existsSync(`${MOCHA}.wav`))("a real MOCHA-TIMIT utterance aligns", async () => {
  const { rows, features } = await runWith({
    x: `${MOCHA}.wav`,
    y: `${MOCHA}.ema`,
    split: "100/0/0",
    context: 1,
  });
  expect(features).toEqual({ x: 39, y: 20 });
  expect(Math.abs(rows.train - 190)).toBeLessThan(5);
});
