import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { encode as encodePng } from "fast-png";
import { encode as encodeJpeg } from "jpeg-js";
import { describe, expect, test } from "vitest";
import { filesOnDisk, runWith } from "../../tests/user-files";
import { greySquare } from "../data/pictures/decode";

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
});
