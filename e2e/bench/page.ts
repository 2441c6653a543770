import { setThreadsCount, setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import simd from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import threaded from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-threaded-simd.wasm?url";
import plain from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm.wasm?url";
import { siteHost } from "../../app/hosts/site-host";
import { type Measurement, type Request, runSuite } from "./suite";

declare global {
  function benchmark(request: Request): Promise<Measurement[]>;
}

setWasmPaths({
  "tfjs-backend-wasm.wasm": plain,
  "tfjs-backend-wasm-simd.wasm": simd,
  "tfjs-backend-wasm-threaded-simd.wasm": threaded,
});
setThreadsCount(navigator.hardwareConcurrency);

globalThis.benchmark = (request) => {
  if (!crossOriginIsolated) throw new Error("The peers' threads need a cross-origin isolated page.");
  return runSuite(siteHost(document.baseURI), request, console.info);
};
