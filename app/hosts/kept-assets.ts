/** What has been fetched once is kept, and stands in when the site is down, refuses or hangs. */

/** With a kept copy at hand, the site gets this long to send a fresh one. */
const PATIENCE_MS = 2500;

/** Settles once every copy that is on its way has been written. */
let writing = Promise.resolve();

const openCache = async () => self.caches?.open("dcca-lab-data").catch(() => undefined);

export async function fetchKept(url: URL): Promise<Response> {
  const cache = await openCache();
  function keep(response: Response) {
    writing = Promise.all([writing, cache?.put(url, response).catch(() => {})]).then(() => {});
  }
  const kept = await cache?.match(url);
  if (!kept) {
    const response = await fetch(url);
    if (response.ok) keep(response.clone());
    return response;
  }
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!response.ok) return kept;
    const fresh = new Response(await response.blob());
    keep(fresh.clone());
    return fresh;
  } catch {
    return kept;
  }
}

/** Undefined where the browser keeps nothing. */
export async function keptUnder(siteUrl: string, settled: boolean): Promise<string[] | undefined> {
  if (settled) await writing;
  const root = new URL(".", siteUrl).href;
  return (await (await openCache())?.keys())?.flatMap(({ url }) =>
    url.startsWith(root) ? url.slice(root.length) : [],
  );
}
