import { defineConfig } from "@playwright/test";
import { BROWSER_FLAGS, browserPath } from "./scripts/browser.ts";

export default defineConfig({
  testDir: "e2e",
  // Training uses every core, but loading a page and compiling shaders do not.
  workers: 2,
  timeout: 240_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    // A service worker would answer in place of the tests' routes. The offline tests turn it on.
    serviceWorkers: "block",
    actionTimeout: 60_000,
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: browserPath(), args: BROWSER_FLAGS },
  },
});
