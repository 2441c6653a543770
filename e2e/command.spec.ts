import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { once } from "node:events";
import { createServer, get } from "node:http";
import { expect, test } from "@playwright/test";
import { COMMAND, dccaLab, runJson } from "./command";

test("linear CCA on all 54,000 rows scores 28 to 29 on test", () => {
  const result = runJson("--dataset mnist --method cca --k 50");
  expect(result.rows).toEqual({ train: 54_000, dev: 6_000, test: 10_000, dropped: 0 });
  expect(result.total.test).toBeGreaterThanOrEqual(28);
  expect(result.total.test).toBeLessThanOrEqual(29);
});

for (const backend of ["webgpu", "cpu"]) {
  test(
    `--json holds the promised fields, and repeats exactly, on ${backend}`,
    { tag: backend === "webgpu" ? "@slow" : [] },
    () => {
      const flags = `--preset tiny --train-rows 200 --hidden 8/6,6 --k 4 --iterations 2 --backend ${backend}`;
      const result = runJson(flags);
      expect(result).toMatchObject({
        method: "dcca",
        backend,
        k: 4,
        settings: { preset: "tiny", hidden: "8/6,6", "weight-decay": "0.01" },
        features: { x: 392, y: 392 },
        warnings: [],
      });
      expect(result.total.dev).toBe(result.correlations.dev.reduce((a, b) => a + b));
      expect(runJson(flags)).toEqual(result);
    },
  );
}

for (const [line, named] of [
  ["run --k lots", "lots"],
  ["run --hiden 64", "--hiden"],
  ["run --seed --json", "--seed"],
  ["run --ridge 0", "ridge"],
  ["run --hidden 8192,8192", "memory"],
  ["--port 99999", "--port"],
  ["train", "train"],
]) {
  test(`"${line}" exits 2 with one message`, () => {
    const { status, stdout, stderr } = dccaLab(line);
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
    expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(named)]);
  });
}

test("output that does not all fit on the disk is a failure", () => {
  test.skip(process.platform === "win32", "Windows has no limit on a file's size to set.");
  mkdirSync(test.info().outputDir, { recursive: true });
  const apply = `"$0" ${COMMAND} apply tests/saved/format-1-deep.json --x tests/saved/rows.csv --y tests/saved/rows.csv`;
  const { status, stderr } = spawnSync("sh", [
    "-c",
    `ulimit -f 1; ${apply} > "$1"`,
    process.execPath,
    test.info().outputPath("out.csv"),
  ]);
  expect([status, String(stderr)]).toEqual([1, expect.stringContaining("is incomplete")]);
});

test("Ctrl-C with --save keeps the weights so far", async () => {
  test.skip(process.platform === "win32", "On Windows, one process cannot send another a Ctrl-C.");
  const { outputDir } = test.info();
  mkdirSync(outputDir, { recursive: true });
  const flags = "run --dataset synthetic --optimizer adam --epochs 100000 --backend cpu --save".split(" ");
  const command = spawn(process.execPath, [COMMAND, ...flags, `${outputDir}/run.json`]);
  command.stderr.on(
    "data",
    (text) => String(text).includes("Epoch") && !command.killed && command.kill("SIGINT"),
  );
  expect(await once(command, "exit")).toEqual([130, null]);
  const { finished, training, encoders } = JSON.parse(readFileSync(`${outputDir}/run.json`, "utf8"));
  expect([finished, training.keptIteration > 0, Object.keys(encoders)]).toEqual([false, true, ["dcca"]]);
});

test("the server gives the built site and nothing beside it", async () => {
  const server = spawn(process.execPath, [COMMAND, "--port", "0"]);
  try {
    const [, port] = String(await once(server.stdout, "data")).match(/http:\/\/localhost:(\d+)\//);
    const statusOf = async (path) =>
      (await once(get({ host: "127.0.0.1", port, path }), "response"))[0].resume().statusCode;
    for (const path of ["/", "/mnist/index.json"]) expect(await statusOf(path)).toBe(200);
    for (const path of ["/../cli/main.js", "/..%2f..%2fpackage.json", "/%"])
      expect(await statusOf(path)).toBe(404);
    expect(dccaLab(`--port ${port}`).stderr).toContain("already in use");
  } finally {
    server.kill();
  }
});

test("a server whose usual port is busy says that stored runs will not show", async () => {
  // If something else holds the port already, it is busy all the same.
  const holder = createServer().on("error", () => {});
  await new Promise((resolve) => holder.once("error", resolve).listen(5170, "127.0.0.1", resolve));
  const server = spawn(process.execPath, [COMMAND]);
  try {
    expect(String(await once(server.stderr, "data"))).toMatch(/Port 5170 is busy.*They are not lost/);
  } finally {
    server.kill();
    holder.close();
  }
});
