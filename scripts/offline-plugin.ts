import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Plugin } from "vite";

/** Rarely used and large, so kept only once they have been asked for: the HDF5 reader, Parquet's codecs, and fonts in old formats. */
const ON_DEMAND = /hdf5|h5wasm|mat73|parquet-codecs|\.(ttf|woff)$/;

/** Writes the service worker, with the list of files that the site needs offline. */
export function offline(): Plugin {
  return {
    name: "offline",
    enforce: "post",
    generateBundle(_, bundle) {
      const assets = Object.keys(bundle).filter(
        (name) => name.startsWith("assets/") && !ON_DEMAND.test(name),
      );
      const files = ["./", "icon.svg", ...assets.sort()];
      const release = createHash("sha256")
        .update(files.join())
        .update(readFileSync("index.html"))
        .digest("hex")
        .slice(0, 12);
      const constants = `const RELEASE = "${release}";\nconst FILES = ${JSON.stringify(files)};\n`;
      this.emitFile({
        type: "asset",
        fileName: "service-worker.js",
        source: constants + readFileSync("scripts/service-worker.js", "utf8"),
      });
    },
  };
}
