// The page's side of service-worker.ts.

/** The folder that holds this build's files. */
const version = import.meta.url.split("/").at(-2);

/** Call once the page is up, so that filling the cache does not slow the first load. */
export function keepOffline(): void {
  // `trunk serve` builds have no manifest, and pages without HTTPS no service workers.
  if (!document.querySelector("link[rel=manifest]") || !("serviceWorker" in navigator)) return;
  // Held until the tab closes, which keeps this build's cache through any update.
  const cache = `heatscope ${new URL(".", location.href).pathname} ${version}`;
  navigator.locks.request(cache, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
  navigator.serviceWorker.register("service-worker.js").catch((error: unknown) => console.warn("heatscope will not work offline:", error));
}
