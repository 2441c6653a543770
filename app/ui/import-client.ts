import { createEndpoint, wrap } from "comlink";
import { READERS_FAILED } from "../common/errors";
import type { Guessing, Import, Importer, ImportProgress, Review } from "../worker/import/importer";

export interface ImportClient {
  review(request: Import, guessing: Guessing): Promise<Review>;
  utterance: Importer["utterance"];
  /** A line of its own to the importer, for another worker. */
  port(): Promise<MessagePort>;
  stop(): void;
}

export function startImporter(onProgress: (progress: ImportProgress) => void): ImportClient {
  const worker = new Worker(new URL("../worker/import/import.worker.ts", import.meta.url), {
    type: "module",
  });
  worker.addEventListener("message", ({ data }: MessageEvent<{ progress?: ImportProgress }>) => {
    if (data.progress) onProgress(data.progress);
  });
  const broken = new Promise((resolve) => worker.addEventListener("error", resolve));

  const importer = wrap<Importer>(worker);
  return {
    review: (request, guessing) =>
      Promise.race([
        importer.review(request, guessing),
        broken.then(() => ({ ...request, reasons: [], parts: {}, previews: {}, failure: READERS_FAILED })),
      ]),
    utterance: (name) => importer.utterance(name),
    port: () => importer[createEndpoint](),
    stop: () => worker.terminate(),
  };
}
