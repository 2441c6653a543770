// Runs the command for each recorded result, and writes its output to results/, with the hardware that it ran on.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";

const recipes = JSON.parse(readFileSync("results/recipes.json", "utf8"));
const { values, positionals } = parseArgs({
  options: { backend: { type: "string", default: "cpu" }, device: { type: "string" } },
  allowPositionals: true,
});
const unknown = positionals.filter((name) => !Object.hasOwn(recipes, name));
if (unknown.length > 0)
  throw new Error(`No recipe is called ${unknown}. There are ${Object.keys(recipes).join(", ")}.`);
if (values.backend !== "cpu" && !values.device) throw new Error("Name the GPU with --device.");

for (const name of positionals.length > 0 ? positionals : Object.keys(recipes)) {
  const flags = Object.entries({ ...recipes[name], backend: values.backend }).flatMap(([key, text]) => [
    `--${key}`,
    text,
  ]);
  const start = performance.now();
  const output = execFileSync(process.execPath, ["dist/cli/main.js", "run", ...flags, "--json"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const record = {
    command: `dcca-lab run ${flags.join(" ")}`,
    hardware: values.device ?? `${availableParallelism()} cores of ${cpus()[0].model.trim()}`,
    seconds: Math.round((performance.now() - start) / 100) / 10,
    result: JSON.parse(output),
  };
  writeFileSync(`results/${name}.json`, `${JSON.stringify(record)}\n`);
}
