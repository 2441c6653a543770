import { dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { csv } from "../../tests/file-writers";
import { filesOnDisk, runOn } from "../../tests/user-files";
import { linkedRows, named } from "../../tests/simulated-studies";
import { TableReader } from "../data/sources/table-reader";
import { at, matrixOf } from "../math/matrix";
import { times, transposeTimes } from "../math/products";
import { principalDirections } from "../math/principal-components";
import { Random } from "../math/random";
import { spread } from "../math/statistics";
import { svd } from "../math/svd";
import { resolveSettings } from "../run/choices";
import { applyCommand } from "./apply-command";

test("files that cannot fit in memory are refused before they are read", async () => {
  const x = { name: "huge.npy", size: 1.5e9, arrayBuffer: () => expect.unreachable() };
  await expect(new TableReader(4e9).tables({ x }, resolveSettings({}))).rejects.toThrow(
    "needs about 4.5 GB of memory",
  );
});

describe("pca", () => {
  const [x, y] = linkedRows(2, 400, [60, 6], 3).map((view, index) => csv(named("ab"[index], view)));

  test("keeps the link, and a saved run applies to the features themselves", async () => {
    const { x: path } = filesOnDisk({ x });
    const save = join(dirname(path), "run.json");
    const [whole, few] = [await runOn({ x, y }, { k: 3 }), await runOn({ x, y }, { k: 3, pca: "5/0", save })];
    expect(few.total.test).toBeGreaterThan(whole.total.test - 0.02);
    expect(few.notes.join(" ")).toMatch(/60 features to 5 principal components/);
    vi.spyOn(console, "error").mockImplementation(() => {});
    const applied = (await applyCommand([save, "--x", path]))
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => Number(line.split(",")[0]));
    expect(spread(applied)).toBeCloseTo(1, 0);
  });

  test("finds the directions of an exact SVD", () => {
    const [view] = linkedRows(2, 400, [60, 6], 3);
    const rows = matrixOf(400, 60, (i, j) => view[i][j]);
    const overlap = times(
      principalDirections(() => [rows], 60, 3, new Random(1)),
      svd(transposeTimes(rows, rows), 3).u,
    );
    for (const j of [0, 1, 2]) expect(Math.abs(at(overlap, j, j))).toBeCloseTo(1, 4);
  });
});
