/** The package's entry in Node. */
import { fileURLToPath } from "node:url";
import { nodeHost } from "../hosts/node-host";
import type * as Api from "./api";
import { fitOn } from "./fit";

export { open } from "./model";

const [siteFolder, threadFile] = ["../site", "node-thread.js"].map((path) =>
  fileURLToPath(new URL(path, import.meta.url)),
);

export const fit: typeof Api.fit = async (...args) => fitOn(nodeHost(siteFolder, threadFile), ...args);
