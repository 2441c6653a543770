import { expose } from "comlink";
import { browserHost } from "./browser-host";
import { Engine } from "./engine";

// The page passes the site's address as the worker's name. Events share the port with Comlink, which ignores them.
expose(new Engine(browserHost(self.name), (event) => postMessage({ event })));
