import nodeEndpoint from "comlink/dist/esm/node-adapter";
import { parentPort } from "node:worker_threads";
import { serveThread } from "../backend/cpu/thread";

if (parentPort) serveThread(nodeEndpoint(parentPort));
