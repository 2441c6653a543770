import { expose } from "comlink";
import { browserMemory } from "../../hosts/browser-memory";
import { Importer } from "./importer";

// Events share the port with Comlink, which ignores them.
const importer = new Importer((progress) => postMessage({ progress }), browserMemory());
expose(Object.assign(importer, { stop: () => self.close() }));
