// Keeps one whole build for use without a network.
//
// A build's files sit in a folder named after their content, so they never change and two builds cannot mix.
// Only the few entry points beside that folder change, and for those the network comes first.

declare const self: ServiceWorkerGlobalScope;
/** Put here by the bundler. */
declare const BUILD: { version: string; entries: string[]; assets: [path: string, integrity: string][] };

const NETWORK_PATIENCE_MS = 3000;
const { version, entries, assets } = BUILD;
const scope = new URL(self.registration.scope);
const prefix = `heatscope ${scope.pathname} `;
const cacheName = prefix + version;

/** Fails, and leaves the last build in service, unless every file is this build's. */
async function install(): Promise<void> {
  const pages = await Promise.all(
    entries.map(async (path): Promise<[string, Response]> => {
      const response = await fetch(path, { cache: "no-cache" });
      const body = await response.blob();
      const leadsElsewhere = /\.(html|js)$/.test(path) && !(await body.text()).includes(version);
      if (!response.ok || leadsElsewhere) throw new Error(`${path} is not from build ${version}`);
      // A copy, because a response that came through a redirect cannot answer a navigation.
      return [path, new Response(body, response)];
    }),
  );
  const cache = await caches.open(cacheName);
  await cache.addAll(assets.map(([path, integrity]) => new Request(path, { integrity })));
  await Promise.all(pages.map(([path, response]) => cache.put(path, response)));
  await self.skipWaiting();
}

/** Drops each earlier build that no open tab runs. Saved work is in IndexedDB, which this never touches. */
async function activate(): Promise<void> {
  const { held = [] } = await navigator.locks.query();
  const names = await caches.keys();
  const earlier = names.slice(0, names.indexOf(cacheName)).filter((name) => name.startsWith(prefix));
  await Promise.all(earlier.filter((name) => !held.some((lock) => lock.name === name)).map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function entry(request: Request, path: string): Promise<Response> {
  const kept = await caches.match(path, { cacheName });
  const fresh = fetch(request, { cache: "no-cache" });
  if (!kept) return fresh;
  const late = new Promise<Response>((resolve) => setTimeout(resolve, NETWORK_PATIENCE_MS, kept));
  return Promise.race([fresh.then((response) => (response.status >= 500 ? kept : response), () => kept), late]);
}

async function asset(request: Request): Promise<Response> {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope.href)) return;
  const path = new URL(request.url).pathname.slice(scope.pathname.length) || "index.html";
  if (entries.includes(path)) event.respondWith(entry(request, path));
  else if (path.startsWith("build-")) event.respondWith(asset(request));
});
