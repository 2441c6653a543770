/** The package's entry in Node. */
import { fileURLToPath } from "node:url";
import { nodeHost } from "../hosts/node-host";
import { fitWith } from "./fit";

export { open } from "./model";

const [siteFolder, threadFile] = ["../site", "node-thread.js"].map((path) =>
  fileURLToPath(new URL(path, import.meta.url)),
);

export const fit = fitWith(() => nodeHost(siteFolder, threadFile));
