// Keeps the lab's own files for use offline. The build puts RELEASE and FILES above this text.
/* global RELEASE, FILES, self, caches */

const PREFIX = `dcca-lab ${self.registration.scope} `;
/** A page that is still open may ask for a part of its own release, so the last few are kept. */
const RELEASES_KEPT = 3;
const PATIENCE_MS = 2500;

self.addEventListener("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(
    caches
      .open(PREFIX + RELEASE)
      .then((cache) => cache.addAll(requests))
      .then(() => self.skipWaiting()),
  );
});

self.addEventListener("activate", (event) =>
  event.waitUntil(dropOldReleases().then(() => self.clients.claim())),
);

self.addEventListener("fetch", (event) => {
  const { mode, url } = event.request;
  if (mode === "navigate") event.respondWith(page(event.request));
  else if (/\/assets\/|\/icon\.svg$/.test(url)) event.respondWith(asset(event.request));
});

/** The site's own answer brings a new release, so it is preferred, unless the site is down, failing or hanging. */
async function page(request) {
  const fresh = fetch(request);
  const kept = await (await caches.open(PREFIX + RELEASE)).match("./", { ignoreVary: true });
  if (!kept) return fresh;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  return Promise.race([
    fresh.then(
      (response) => (response.status >= 500 ? kept : response),
      () => kept,
    ),
    late,
  ]);
}

async function dropOldReleases() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + RELEASE);
  await Promise.all(others.slice(0, 1 - RELEASES_KEPT).map((name) => caches.delete(name)));
}

/** An asset's name holds a hash of its content, so a kept copy is never stale. */
async function asset(request) {
  const kept = await caches.match(request, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(request);
  const copy = response.clone();
  if (response.ok)
    caches
      .open(PREFIX + RELEASE)
      .then((cache) => cache.put(request, copy))
      .catch(() => {});
  return response;
}
