/** `npm run bench`. docs/performance.md describes its flags and its method. */
import { fileURLToPath } from "node:url";
import { parseFlags, usageError } from "../../app/cli/arguments";
import { describeFailure } from "../../app/common/errors";
import { nodeHost } from "../../app/hosts/node-host";
import { CASE_NAMES, CONTENDERS, type Measurement, type Request, runSuite } from "./suite";

const pageFolder = fileURLToPath(new URL("../bench-page", import.meta.url));

/** Under Node the peers have no threads, so on the CPU the lab runs alone. */
async function underNode(requests: Request[]): Promise<Measurement[]> {
  const host = nodeHost(pageFolder, fileURLToPath(new URL("node-thread.js", import.meta.url)));
  const measurements: Measurement[] = [];
  for (const request of requests) {
    const navigator = { gpu: await host.gpu(), userAgent: "" };
    Object.defineProperty(globalThis, "navigator", { value: navigator, configurable: true });
    const contenders = request.contenders.filter(
      (each) => each === "dcca-lab" || request.backend === "webgpu",
    );
    measurements.push(...(await runSuite(host, { ...request, contenders }, console.error)));
  }
  return measurements;
}

async function main(args: string[]): Promise<string> {
  const { switches, values, diagnostics } = parseFlags(
    args,
    ["json", "node"],
    ["case", "backend", "contender"],
  );
  function chosen<Name extends string>(flag: string, names: Name[]): Name[] | undefined {
    const earlier = diagnostics.flatMap(({ particulars }) =>
      particulars?.setting === flag ? particulars.ignored : [],
    );
    const given = [...earlier, values[flag] ?? []].flat() as Name[];
    const unknown = given.find((each) => !names.includes(each));
    if (unknown !== undefined) throw usageError(`--${flag} takes ${names.join(", ")}, not "${unknown}".`);
    return given.length > 0 ? given : undefined;
  }
  const backends: Request["backend"][] = ["cpu", "webgpu"];
  const cases = chosen("case", CASE_NAMES);
  const contenders = chosen("contender", CONTENDERS) ?? CONTENDERS;
  const requests = (chosen("backend", backends) ?? backends).map((backend) => ({
    backend,
    cases,
    contenders,
  }));

  const measurements = switches.has("node")
    ? await underNode(requests)
    : await (await import("./in-browser")).inBrowser(pageFolder, requests);
  if (switches.has("json")) return JSON.stringify(measurements, null, 2);
  return measurements
    .map((each) =>
      [
        each.case.padEnd(28),
        each.backend.padEnd(8),
        each.contender.padEnd(10),
        `${each.medianMs.toFixed(1).padStart(10)} ms  `,
        each.adapter,
        each.waits === undefined ? "" : `  (${each.waits} waits, ${each.dispatches} dispatches)`,
      ].join(""),
    )
    .join("\n");
}

// Dawn keeps the event loop alive, so the process has to end itself.
main(process.argv.slice(2)).then(
  (output) => process.stdout.write(`${output}\n`, () => process.exit(0)),
  (error) => {
    const { kind, message } = describeFailure(error);
    console.error(kind === "unexpected" ? error : message);
    process.exit(kind === "bad-input" ? 2 : 1);
  },
);
