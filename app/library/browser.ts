/** The package's entry in a browser. Its threads start from text inside this file, so a bundler needs no setting up. */
import { browserHost } from "../hosts/browser-host";
import Thread from "../hosts/thread.worker.ts?worker&inline";
import { fitWith } from "./fit";

export { open } from "./model";

export const fit = fitWith(() => browserHost(location.href, () => new Thread()));
