import { once } from "node:events";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, test } from "@playwright/test";
import sirv from "sirv";

test.use({ serviceWorkers: "allow" });

/** Visits a copy of the site that the test can change or take away, and waits until it is kept. */
async function visit(page, link) {
  const folder = test.info().outputPath("site");
  cpSync("dist/site", folder, { recursive: true });
  let answer = sirv(folder, { dev: true });
  const server = createServer((request, response) => answer(request, response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const [origin, faults] = [`http://localhost:${server.address().port}/`, []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.context().on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
  await page.goto(origin + link);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  return {
    folder,
    faults,
    answerWith: (other) => (answer = other),
    stop: () => server.close().closeAllConnections(),
  };
}

const finished = (page) => expect(page.getByRole("status")).toContainText("Finished", { timeout: 100_000 });

test(
  "once it is available offline, the lab works whether the server fails, hangs or is gone",
  { tag: "@slow" },
  async ({ page }) => {
    const { faults, stop, answerWith } = await visit(page, "#dataset=mnist&method=cca");
    const available = () => expect(page.getByText("available offline.")).toBeVisible();
    await page.getByRole("button", { name: "Make available offline" }).click();
    await available();
    for (const answer of [(_, response) => response.writeHead(503).end(), () => {}]) {
      answerWith(answer);
      await page.reload();
      await available();
      await page.getByRole("button", { name: "Train" }).click();
      await finished(page);
      await expect(page.getByRole("region", { name: "Linear CCA" })).toContainText("28.5");
    }
    stop();
    await page.reload();
    await available();
    await page.getByRole("link", { name: "Lessons", exact: true }).click();
    await expect(page.getByRole("heading", { name: "CCA by hand" })).toBeVisible();
    expect(faults).toEqual([]);
  },
);

test(
  "a new release takes over without interrupting a run, and shows at the next reload",
  { tag: "@slow" },
  async ({ page }) => {
    const { folder, faults, stop } = await visit(page, "#dataset=synthetic&baselines=none&iterations=5");
    await page.getByRole("button", { name: "Step" }).click();
    await expect(page.getByRole("status")).toContainText("Paused");

    const change = (file, edit) =>
      writeFileSync(`${folder}/${file}`, edit(readFileSync(`${folder}/${file}`, "utf8")));
    change("index.html", (text) => text.replace("<title>", "<title>New "));
    change("service-worker.js", (text) =>
      text.replace(/RELEASE = ".*"/, 'RELEASE = "next"').replace(/FILES = .*/, 'FILES = ["./"];'),
    );
    rmSync(`${folder}/assets`, { recursive: true });
    await page.evaluate(async () => {
      const changed = new Promise((resolve) => (navigator.serviceWorker.oncontrollerchange = resolve));
      await (await navigator.serviceWorker.ready).update();
      await changed;
    });

    await page.getByRole("button", { name: "Resume" }).click();
    await finished(page);
    await page.getByRole("button", { name: "Export…" }).click();
    await expect(page.getByRole("button", { name: "Save run" })).toBeEnabled();
    stop();
    await page.reload();
    await expect(page).toHaveTitle(/^New /);
    expect(faults).toEqual([]);
  },
);
