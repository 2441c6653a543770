import { defineConfig } from "vitest/config";
import { vulkanEnvironment } from "./scripts/browser.ts";
import { cpuKernels } from "./scripts/wasm-plugin.ts";

// The library path must be set before a test's process starts, so `test.env` would be too late.
Object.assign(process.env, vulkanEnvironment());

export default defineConfig({
  plugins: [cpuKernels()],
  test: {
    // The report holds its styles as text.
    css: { include: /\?raw$/ },
    include: ["{app,scripts}/**/*.test.ts"],
    tags: [
      { name: "slow", description: "Statistical sweeps and full-size fits, which npm run test:slow runs." },
    ],
    pool: "forks",
    maxWorkers: "100%",
    // This only ends a test that hangs. The slowest take over a minute, and a busy computer doubles that.
    testTimeout: 360_000,
    hookTimeout: 60_000,
  },
});
