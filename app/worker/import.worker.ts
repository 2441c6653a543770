import { expose } from "comlink";
import { Importer } from "./importer";

// Events share the port with Comlink, which ignores them.
const importer = new Importer((progress) => postMessage({ progress }));
expose(Object.assign(importer, { stop: () => self.close() }));
