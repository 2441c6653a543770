import { expose } from "comlink";
import { siteHost } from "../hosts/site-host";
import { createEngine } from "./engine";

// The page passes the site's address as the worker's name. Events share the port with Comlink, which ignores them.
expose(createEngine(siteHost(self.name), (event) => postMessage({ event })));
