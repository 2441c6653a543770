import react from "@vitejs/plugin-react";
import { type UserConfig, defineConfig } from "vite";
import { writeMnistShards } from "./scripts/mnist-shards.ts";

const site: UserConfig = {
  // Relative addresses let the site be served under any path.
  base: "./",
  plugins: [react(), { name: "mnist", configResolved: ({ publicDir }) => writeMnistShards(publicDir) }],
  worker: { format: "es" },
  build: { outDir: "dist/site", target: "es2023", chunkSizeWarningLimit: 800 },
};

/** The command is bundled with all that it uses, except Dawn, which is native code. */
const command: UserConfig = {
  publicDir: false,
  ssr: { noExternal: true, external: ["webgpu"] },
  build: { outDir: "dist/cli", target: "node20", ssr: "app/cli/main.ts" },
};

export default defineConfig(({ mode }) => (mode === "cli" ? command : site));
