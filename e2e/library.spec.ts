/** The package as a user gets it: packed, and unpacked into a project of their own. */
import { execFileSync, execSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test } from "@playwright/test";
import sirv from "sirv";
import { build } from "vite";
import { vulkanEnvironment } from "../scripts/browser";

/** The manual's own example, which leaves `model`, `u` and `again`. */
const EXAMPLE = /```js\n([^]*?)```/.exec(readFileSync("docs/library.md", "utf8"))[1];
const SUMMARY = `JSON.stringify([model.result.total.test, u, await again.transform("x", x.slice(0, 2))])`;
let project;

test.describe.configure({ mode: "serial" });

test.beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), "dcca-lab-"));
  const installed = join(project, "node_modules/dcca-lab");
  mkdirSync(installed, { recursive: true });
  const packed = execSync(`npm pack --ignore-scripts --silent --pack-destination "${project}"`, {
    encoding: "utf8",
  });
  execFileSync("tar", [
    "-xzf",
    join(project, packed.trim().split("\n").at(-1)),
    "-C",
    installed,
    "--strip-components=1",
  ]);
  symlinkSync(resolve("node_modules/webgpu"), join(project, "node_modules/webgpu"), "junction");
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
});
test.afterAll(() => rmSync(project, { recursive: true }));

function expectSound(summary) {
  const [total, u, again] = JSON.parse(summary);
  expect(total).toBeGreaterThan(0.9);
  expect(again).toEqual(u);
}

// The example trains four times for 67 epochs, which takes a software adapter a minute or two.
const ADDED_SETTINGS = { auto: "", webgpu: 'backend: "webgpu", epochs: 5,' };

for (const [backend, added] of Object.entries(ADDED_SETTINGS)) {
  test(
    `it runs in Node on ${backend}, and the process then ends by itself`,
    { tag: backend === "webgpu" ? "@slow" : [] },
    () => {
      const script = `${EXAMPLE.replace("k: 1,", `k: 1, ${added}`)}
      console.log(model.result.backend);
      console.log(${SUMMARY});`;
      writeFileSync(join(project, "main.js"), script);
      const options = {
        cwd: project,
        encoding: "utf8",
        timeout: 120_000,
        env: { ...process.env, ...vulkanEnvironment() },
      };
      const [used, summary] = execFileSync(process.execPath, ["main.js"], options)
        .trim()
        .split("\n")
        .slice(-2);
      expect(backend === "auto" ? ["cpu", "webgpu"] : [backend]).toContain(used);
      expectSound(summary);
    },
  );
}

test("its types accept the example, and refuse a view that does not exist", () => {
  writeFileSync(
    join(project, "typed.ts"),
    `${EXAMPLE}\n// @ts-expect-error\nmodel.transform("z", x);\nu[0][0].toFixed();`,
  );
  const flags = "--noEmit --strict --module nodenext --target es2022 typed.ts".split(" ");
  expect(
    execFileSync(process.execPath, [resolve("node_modules/typescript/bin/tsc"), ...flags], {
      cwd: project,
      encoding: "utf8",
    }),
  ).toBe("");
});

test("it runs in a page built with Vite, and leaves no worker behind", async ({ page }) => {
  writeFileSync(join(project, "page.js"), `${EXAMPLE}\ndocument.body.textContent = ${SUMMARY};`);
  writeFileSync(join(project, "index.html"), '<script type="module" src="./page.js"></script>');
  await build({ root: project, configFile: false, logLevel: "error" });
  const server = createServer(sirv(join(project, "dist"))).listen(0, "127.0.0.1");
  await once(server, "listening");
  await page.goto(`http://localhost:${server.address().port}/`);
  await expect(page.locator("body")).toContainText("[", { timeout: 60_000 });
  expectSound(await page.locator("body").textContent());
  await expect.poll(() => page.workers()).toEqual([]);
  server.close().closeAllConnections();
});
