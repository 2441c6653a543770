/** `npm run calibrate`. docs/judging.md has its rates, and describes its flags. */
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { METHOD_NAMES, type MethodName, METHODS, titleOf } from "../../app/methods/registry.ts";
import { ALL_DESIGNS, DESIGNS } from "./designs.ts";
import { findings, mostByChance, warnings } from "./trials.ts";

interface Task {
  name: string;
  first: number;
  counts: [MethodName, number][];
}

/** A line of the table, and whatever in it misses its target. */
async function measure({ name, first, counts }: Task): Promise<{ line: string; misses: string[] }> {
  const [{ title, power, tolerated }, [[simplest, count]]] = [ALL_DESIGNS[name], counts];
  const [cells, misses]: string[][] = [[title], []];
  const percent = (part: number, whole: number) => `${Number(((100 * part) / whole).toFixed(1))}%`;
  for (const [method, sets] of counts) {
    const found = await findings(name, method, sets, first);
    cells.push(sets > 0 ? percent(found, sets) : "");
    if (power ? method === simplest && found < power * sets : found > mostByChance(sets, tolerated))
      misses.push(`${name}: ${method} found ${found} of ${sets}`);
  }
  const { undeclared, declared } = warnings(name, count, first);
  cells.push(undeclared === undefined ? "–" : percent(undeclared, count), percent(declared, count));
  if ((undeclared ?? count) < 0.9 * count)
    misses.push(`${name}: undeclared, ${undeclared} of ${count} were warned of`);
  if (declared > 0.05 * count) misses.push(`${name}: ${declared} of ${count} were warned of needlessly`);
  return { line: `| ${cells.join(" | ")} |`, misses };
}

async function main(): Promise<void> {
  const text = (usual: string) => ({ type: "string", default: usual }) as const;
  const { values, positionals } = parseArgs({
    options: { linear: text("200"), others: text("40"), deep: { type: "string" }, seed: text("1") },
    allowPositionals: true,
  });
  const unknown = positionals.find((name) => !Object.hasOwn(ALL_DESIGNS, name));
  if (unknown)
    throw new Error(
      `There is no design called ${unknown}. There are ${Object.keys(ALL_DESIGNS).join(", ")}.`,
    );
  const names = positionals.length > 0 ? positionals : Object.keys(DESIGNS);
  const counts = METHOD_NAMES.map((method, index): Task["counts"][0] => [
    method,
    Number(index === 0 ? values.linear : ((METHODS[method].network && values.deep) ?? values.others)),
  ]);

  const [waiting, results] = [[...names], new Map<string, Awaited<ReturnType<typeof measure>>>()];
  async function work(): Promise<void> {
    const worker = new Worker(new URL(import.meta.url));
    for (let name; (name = waiting.shift());) {
      worker.postMessage({ name, first: Number(values.seed), counts } satisfies Task);
      const [result] = await once(worker, "message");
      results.set(name, result);
      console.error(result.line);
    }
    await worker.terminate();
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work));

  const header = ["Design", ...METHOD_NAMES.map(titleOf), "Warned, undeclared", "Warned, declared"];
  console.log(
    [
      `| ${header.join(" | ")} |`,
      `|${" --- |".repeat(header.length)}`,
      ...names.map((name) => results.get(name)!.line),
    ].join("\n"),
  );
  const misses = [...results.values()].flatMap((each) => each.misses);
  for (const miss of misses) console.error(`Missed: ${miss}`);
  process.exitCode = Number(misses.length > 0);
}

if (isMainThread) void main();
else
  parentPort!.on(
    "message",
    (task: Task) => void measure(task).then((result) => parentPort!.postMessage(result)),
  );
