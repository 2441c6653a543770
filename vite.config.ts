import { copyFileSync } from "node:fs";
import { resolve } from "node:path";
import react from "@vitejs/plugin-react";
import { type UserConfig, defineConfig } from "vite";
import { writeMnistShards } from "./scripts/mnist-shards.ts";
import { offline } from "./scripts/offline-plugin.ts";
import { cpuKernels } from "./scripts/wasm-plugin.ts";

/** Compiling the CPU kernels takes most of a first build, which is no cause for a warning. */
const checks = { bundlerTimings: false };

const THREAD = "app/hosts/node-thread.ts";

const site: UserConfig = {
  // Relative addresses let the site be served under any path.
  base: "./",
  plugins: [
    react(),
    offline(),
    cpuKernels(),
    { name: "mnist", configResolved: ({ publicDir }) => writeMnistShards(publicDir) },
  ],
  resolve: { alias: { "victory-vendor/d3-scale": resolve("app/ui/chart/scales.ts") } },
  worker: { format: "es", plugins: () => [cpuKernels()], rolldownOptions: { checks } },
  build: {
    outDir: "dist/site",
    target: "es2023",
    modulePreload: { polyfill: false },
    chunkSizeWarningLimit: 800,
    rolldownOptions: { checks },
  },
};

/** The command, and the library for Node, are bundled with all that they use, except Dawn, which is native code. */
const command: UserConfig = {
  publicDir: false,
  plugins: [cpuKernels()],
  ssr: { noExternal: true, external: ["webgpu"] },
  build: {
    outDir: "dist/cli",
    target: "node20",
    ssr: true,
    rolldownOptions: { input: ["app/cli/main.ts", "app/library/node.ts", THREAD], checks },
  },
};

/** The library for browsers, and its types, which serve Node too. */
const library: UserConfig = {
  publicDir: false,
  plugins: [
    cpuKernels(),
    { name: "types", closeBundle: () => copyFileSync("app/library/api.d.ts", "dist/library/index.d.ts") },
  ],
  worker: site.worker,
  build: {
    outDir: "dist/library",
    target: "es2023",
    lib: { entry: "app/library/browser.ts", formats: ["es"], fileName: "browser" },
    rolldownOptions: { checks },
  },
};

const BENCH = resolve("node_modules/.cache/dcca-lab/bench");

/** TensorFlow.js starts its threads from a function's own text, which minifying would break. */
const benchPage: UserConfig = {
  ...site,
  root: "e2e/bench",
  publicDir: resolve("public"),
  build: { outDir: `${BENCH}-page`, emptyOutDir: true, target: "es2023", minify: false },
};

const benchCommand: UserConfig = {
  ...command,
  ssr: { noExternal: true, external: ["webgpu", "@playwright/test"] },
  build: {
    ...command.build,
    outDir: BENCH,
    rolldownOptions: { input: ["e2e/bench/main.ts", THREAD] },
  },
};

const calibrate: UserConfig = {
  ...command,
  build: {
    ...command.build,
    outDir: "node_modules/.cache/dcca-lab/calibrate",
    rolldownOptions: { input: "scripts/calibrate/main.ts", checks },
  },
};

const MODES: Record<string, UserConfig> = {
  cli: command,
  library,
  calibrate,
  "bench-page": benchPage,
  bench: benchCommand,
};

export default defineConfig(({ mode }) => MODES[mode] ?? site);
