import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { DATA, table, onDisk } from "../../tests/outcome-study";
import { writeOutFolder } from "./out-folder";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

describe("--out", () => {
  const RESULTS = Object.fromEntries(
    ["report.html", "result.json", "run.json", "components.csv", "features.csv"].map((name) => [
      name,
      "first",
    ]),
  );
  const contents = (folder) =>
    Object.fromEntries(
      readdirSync(folder, { recursive: true })
        .sort()
        .map((name) => [name, name === "figures" || readFileSync(join(folder, name), "utf8")]),
    );

  test("names with markup and control characters leave every figure well formed and self-contained", async () => {
    const { at, run } = onDisk();
    writeFileSync(at("gene.csv"), table("gene", DATA.views.gene).replace("gene2", "<b>\u0001&\u001b"));
    const result = await run({ method: "scca", keep: 3, out: at("a/b") });
    expect(JSON.parse(readFileSync(at("a/b/result.json"), "utf8"))).toEqual(result);
    const figures = readdirSync(at("a/b/figures"));
    expect(figures).toEqual(expect.arrayContaining(["correlations.svg", "links.svg", "shared-space.svg"]));
    for (const name of figures)
      expect(readFileSync(at(`a/b/figures/${name}`), "utf8").trim()).not.toMatch(/\p{Cc}|var\(|<b>/u);
    expect(readFileSync(at("a/b/figures/links.svg"), "utf8")).toContain("&lt;b&gt;");
  });

  test("it replaces its own files, and never one that it did not write or that was edited", async () => {
    const { at, run } = onDisk();
    mkdirSync(at("out/figures"), { recursive: true });
    writeFileSync(at("out/figures/a.svg"), "mine");
    writeOutFolder(
      at("out"),
      RESULTS,
      new Map([
        ["a", "first"],
        ["b", "first"],
      ]),
    );
    writeOutFolder(at("out"), { ...RESULTS, "run.json": "second" }, new Map([["a", "second"]]));
    expect(contents(at("out/figures"))).toEqual({ "a.svg": "mine", "a.2.svg": "second" });
    writeFileSync(at("out/report.html"), "edited");
    const before = contents(at("out"));
    await expect(run({ out: at("out") })).rejects.toThrow(/would overwrite .*report.html/);
    await expect(run({ out: at("gene.csv") })).rejects.toThrow(/to be a folder/);
    expect(contents(at("out"))).toEqual(before);
  });

  test("a failure at any step leaves the folder as it was", async () => {
    const [{ at }, { renameSync }, { renameSync: real }] = [
      onDisk(),
      await import("node:fs"),
      await vi.importActual("node:fs"),
    ];
    writeOutFolder(at("out"), RESULTS, new Map([["a", "first"]]));
    const before = contents(at("out"));
    for (const [folder, step] of [
      ["out", 0],
      ["out", 5],
      ["out", 9],
      ["new/out", 3],
    ]) {
      for (let i = 0; i < step; i++) renameSync.mockImplementationOnce(real);
      renameSync.mockImplementationOnce(() => {
        throw Object.assign(new Error(), { code: "ENOSPC" });
      });
      expect(() => writeOutFolder(at(folder), { ...RESULTS, "run.json": "second" }, new Map())).toThrow(
        /cannot be written \(ENOSPC/,
      );
    }
    expect(contents(at("out"))).toEqual(before);
    expect(existsSync(at("new"))).toBe(false);
  });
});
