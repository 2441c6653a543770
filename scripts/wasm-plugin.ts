/** Compiles wasm/ with AssemblyScript, and offers the bytes as the modules "virtual:wasm/backend" and "virtual:wasm/math". */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Plugin } from "vite";

const ID = "virtual:wasm/";
const CACHE = "node_modules/.cache/dcca-lab";

async function compile(entry: string, fused: boolean): Promise<number[]> {
  const { default: asc } = await import("assemblyscript/asc");
  const { default: binaryen } = await import("assemblyscript/binaryen");
  const flags = `-O3 --runtime stub --noAssert --memoryBase 16 --enable simd${fused ? ",relaxed-simd" : ""}`;
  // AssemblyScript's @inline is not TypeScript that the linter can read. Inlining everything does the same job.
  const inlineAll = {
    afterCompile(module: InstanceType<typeof binaryen.Module>) {
      binaryen.setAlwaysInlineMaxSize(10_000);
      module.runPasses(["inlining"]);
    },
  };
  let bytes: number[] = [];
  const { error, stderr } = await asc.main(
    [`wasm/${entry}.ts`, "--outFile", "kernels.wasm", ...flags.split(" ")],
    {
      transforms: [inlineAll as never],
      writeFile: (_, contents) => void (bytes = Array.from(contents as Uint8Array)),
    },
  );
  if (error) throw new Error(stderr.toString());
  return bytes;
}

export function cpuKernels(): Plugin {
  return {
    name: "cpu-kernels",
    resolveId: (id) => (id.startsWith(ID) ? `\0${id}` : null),
    async load(id) {
      if (!id.startsWith(`\0${ID}`)) return null;
      const entry = id.slice(1 + ID.length);
      const sources = readdirSync("wasm").map((name) => join("wasm", name));
      const hash = createHash("sha256");
      for (const file of [...sources, "package-lock.json", fileURLToPath(import.meta.url)])
        hash.update(readFileSync(file));
      const cached = join(CACHE, `${entry}-${hash.digest("hex")}.js`);
      if (existsSync(cached)) return readFileSync(cached, "utf8");

      // Marked as pure, the bytes are left out of a bundle that never runs them. As hexadecimal text, the two builds
      // lie close enough together for gzip to store what they share only once.
      const literal = (bytes: number[]) => `/* @__PURE__ */ fromHex("${Buffer.from(bytes).toString("hex")}")`;
      const code = `const fromHex = (text) => Uint8Array.from(text.match(/../g), (byte) => parseInt(byte, 16));
export const plain = ${literal(await compile(entry, false))};
export const fused = ${literal(await compile(entry, true))};`;
      mkdirSync(CACHE, { recursive: true });
      writeFileSync(cached, code);
      return code;
    },
  };
}
