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
  const server = createServer(sirv(folder, { dev: true })).listen(0, "127.0.0.1");
  await once(server, "listening");
  const [origin, faults] = [`http://localhost:${server.address().port}/`, []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.context().on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
  await page.goto(origin + link);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  return { folder, faults, stop: () => server.close().closeAllConnections() };
}

const finished = (page) => expect(page.getByRole("status")).toContainText("Finished", { timeout: 100_000 });

test("with the server gone, the lab reloads, trains on the digits it had loaded, and opens a lesson", async ({
  page,
}) => {
  const { faults, stop } = await visit(page, "#preset=tiny&baselines=cca");
  await page.getByRole("button", { name: "Load MNIST" }).click();
  await expect(page.getByText(/^Loaded,/)).toBeVisible();
  await expect
    .poll(() => page.evaluate(async () => (await (await caches.open("dcca-lab-data")).keys()).length))
    .toBe(10);
  stop();
  await page.reload();
  await page.getByRole("button", { name: "Train" }).click();
  await finished(page);
  await expect(page.getByRole("region", { name: "Deep CCA" })).toContainText(/16\.\d/);
  await page.getByRole("link", { name: "Lessons" }).click();
  await expect(page.getByRole("heading", { name: "CCA by hand" })).toBeVisible();
  expect(faults).toEqual([]);
});

test("a new release takes over without interrupting a run, and shows at the next reload", async ({
  page,
}) => {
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
});
