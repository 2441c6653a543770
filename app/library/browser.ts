/** The package's entry in a browser. Its threads start from text inside this file, so a bundler needs no setting up. */
import { browserHost } from "../hosts/browser-host";
import Thread from "../hosts/thread.worker.ts?worker&inline";
import type * as Api from "./api";
import { fitOn } from "./fit";

export { open } from "./model";

export const fit: typeof Api.fit = async (...args) =>
  fitOn(
    browserHost(location.href, () => new Thread()),
    ...args,
  );
