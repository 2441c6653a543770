import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { test as base, expect } from "@playwright/test";
import sirv from "sirv";

const FOLDER = "/some/course/";

/** A software adapter is slow to compile and check the shaders, and slower still beside another test. */
export const GPU_START = { timeout: 120_000 };

export const test = base.extend({
  /** The built site, as a plain static host would serve it: under a path, and with no special headers. */
  site: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const files = sirv("dist/site");
      const server = createServer((request, response) => {
        if (!request.url.startsWith(FOLDER)) return response.writeHead(404).end();
        request.url = request.url.slice(FOLDER.length - 1);
        files(request, response);
      }).listen(0, "127.0.0.1");
      await once(server, "listening");
      await use(`http://localhost:${server.address().port}${FOLDER}`);
      server.close();
    },
    { scope: "worker" },
  ],

  lab: async ({ page, context, site }, use) => {
    const [faults, requests] = [[], []];
    page.on("pageerror", (error) => faults.push(error.message));
    context.on("request", (request) => requests.push(request.url()));
    const card = (name) => page.getByRole("region", { name, exact: true });
    await use({
      requests,
      card,
      status: page.getByRole("status"),
      alert: page.getByRole("alert"),
      /** `prelude` runs in the engine's worker before the engine, to play a browser or a GPU that misbehaves. */
      async open(link, prelude) {
        if (prelude) {
          await context.route(/engine\.worker/, async (route) => {
            const response = await route.fetch();
            await route.fulfill({ response, body: `(${prelude})();\n${await response.text()}` });
          });
        }
        await page.goto(site + link);
      },
      gpuStarted: () => expect(page.getByRole("banner")).toContainText("WebGPU (", GPU_START),
      inWorker: (script) =>
        page
          .workers()
          .find((worker) => /engine\.worker/.test(worker.url()))
          .evaluate(script),
      /** Drags files from the disk onto the page, through the browser's own input handling. */
      async drop(files) {
        await expect(page.getByRole("heading", { name: "DCCA Lab" })).toBeAttached();
        const session = await context.newCDPSession(page);
        for (const type of ["dragEnter", "dragOver", "drop"])
          await session.send("Input.dispatchDragEvent", {
            type,
            x: 700,
            y: 500,
            data: { items: [], files, dragOperationsMask: 1 },
          });
      },
      press: (name) => page.getByRole("button", { name, exact: typeof name === "string" }).click(),
      finished: () => expect(page.getByRole("status")).toContainText("Finished", { timeout: 200_000 }),
      score: async (name) => Number(await card(name).locator("strong").textContent()),
      lines: (name) => card(name).locator(".recharts-line-curve"),
    });
    expect(faults).toEqual([]);
    expect(requests.filter((url) => !url.startsWith(site) && !url.startsWith("blob:"))).toEqual([]);
  },
});

/** Small enough that an iteration takes a moment, even on a software adapter. */
export const SMALL = "#preset=tiny&train-rows=200&hidden=8&k=4&landmarks=16";

/** Writes files, drops them on the page, and returns their paths. */
export async function dropNew(lab, contents) {
  mkdirSync(test.info().outputDir, { recursive: true });
  const files = Object.entries(contents).map(([name, content]) => {
    writeFileSync(test.info().outputPath(name), content);
    return test.info().outputPath(name);
  });
  await lab.drop(files);
  return files;
}
