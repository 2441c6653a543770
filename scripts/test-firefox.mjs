// `npm run test:firefox`: the built lab in Firefox, on WebGPU. docs/architecture.md says how to set it up.
// Playwright drives only its own build of Firefox, so this uses Puppeteer, which drives the one that people have.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";
import sirv from "sirv";

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "firefox"));
const executablePath = process.env.FIREFOX_PATH ?? onPath.find((path) => existsSync(path));
if (!executablePath) {
  console.error("Firefox was not found. Name it in FIREFOX_PATH.");
  process.exit(2);
}

const server = createServer(sirv("dist/site")).listen(0, "127.0.0.1");
await once(server, "listening");
const browser = await puppeteer.launch({
  browser: "firefox",
  // While Puppeteer watches the network, a worker's import() in Firefox sometimes never ends.
  networkEnabled: false,
  executablePath,
  extraPrefsFirefox: { "dom.webgpu.enabled": true, "gfx.webgpu.ignore-blocklist": true },
  defaultViewport: { width: 1440, height: 900 },
  protocolTimeout: 300_000,
});
const [page, faults] = [await browser.newPage(), []];
page.on("pageerror", (error) => faults.push(error.message));
page.setDefaultTimeout(240_000);

const textOf = (selector) => page.$eval(selector, (element) => element.textContent);
const waitFor = (selector, text) =>
  page.waitForFunction(
    (where, what) => document.querySelector(where)?.textContent.includes(what),
    { polling: 200 },
    selector,
    text,
  );
const press = (name) =>
  page.waitForFunction(
    (wanted) => {
      const button = [...document.querySelectorAll("button:enabled")].find(({ textContent, title }) =>
        [textContent, title].includes(wanted),
      );
      button?.click();
      return Boolean(button);
    },
    { polling: 200 },
    name,
  );
const score = async (method) => Number(await textOf(`section[aria-label="${method}"] strong`));

async function open(link, backend = "webgpu") {
  await page.goto("about:blank");
  await page.goto(`http://localhost:${server.address().port}/#${link}&backend=${backend}`);
  await waitFor(".badge", backend === "cpu" ? "CPU (" : "WebGPU (");
}

let runs = 0;
async function train() {
  await press("Train");
  await waitFor("main", `Run ${++runs}`);
  await waitFor("[role=status]", "Finished");
}

const checks = {
  async "both back ends pass the conformance checks"() {
    await open("preset=tiny");
    await press("Check this computer");

    await waitFor("dialog", "compute correctly");
    const text = await textOf("[role=log]");
    console.log(text);
    assert.equal(text.match(/Passed \d+ checks/g).length, 8);
  },

  async "L-BFGS trains tiny beside both baselines"() {
    await open("preset=tiny");
    await train();
    assert.ok(Math.abs((await score("Deep CCA")) - 16.7) < 0.15);
    assert.ok((await score("Kernel CCA")) > (await score("Linear CCA")));
  },

  async "Adam trains as it does on the CPU, and its run is there after a reload"() {
    const totals = [];
    for (const backend of ["cpu", "webgpu"]) {
      await open("preset=tiny&optimizer=adam&epochs=8&baselines=none", backend);
      await train();
      totals.push(await score("Deep CCA"));
    }
    const [onCpu, total] = totals;
    assert.ok(total > 10 && Math.abs(total - onCpu) < 0.15, `${total} against ${onCpu}`);
    await page.reload();
    await page.waitForFunction(
      (cell) =>
        [...document.querySelectorAll("tr")].some(
          ({ textContent }) => /Run 3/.test(textContent) && textContent.includes(cell),
        ),
      { polling: 200 },
      total.toFixed(1),
    );
  },

  async "dropped files are read and fitted"() {
    await open("preset=tiny");
    const files = ["x.csv", "y.csv"].map((name) => [name, readFileSync(`tests/released/${name}`, "utf8")]);
    await page.evaluate((given) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of given) dataTransfer.items.add(new File([text], name));
      for (const type of ["dragenter", "dragover", "drop"])
        document.body.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
    }, files);
    await waitFor("dialog[open]", "120 pairs");
    await press("Use this data");
    await waitFor(".sidebar", "x.csv and y.csv");
    await train();
    assert.ok((await score("Linear CCA")) > 0.8);
  },
};

try {
  console.log(await browser.version());
  for (const [name, check] of Object.entries(checks)) {
    await check();
    assert.deepEqual(faults, []);
    console.log(`Passed: ${name}.`);
  }
} catch (error) {
  console.error(error, "\nThe page said:\n", (await textOf("body")).slice(0, 3000));
  process.exitCode = 1;
} finally {
  await browser.close();
  server.close();
}
