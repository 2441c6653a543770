import { expose } from "comlink";
import { Importer } from "./importer";

// Events share the port with Comlink, which ignores them.
expose(new Importer((progress) => postMessage({ progress })));
