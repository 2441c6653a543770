import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Cache } from "../backend/webgpu/device";

/** A JSON file for each key. */
export function fileCache(folder: string): Cache {
  const fileFor = (key: string) => join(folder, `${createHash("sha256").update(key).digest("hex")}.json`);
  return {
    get: async (key) => JSON.parse(await readFile(fileFor(key), "utf8")),
    async set(key, value) {
      await mkdir(folder, { recursive: true });
      await writeFile(fileFor(key), JSON.stringify(value));
    },
  };
}
