// One Chromium for the whole run, and a server for the page, the probe and the peers.
import { readFile } from "node:fs/promises";
import { extname, join, normalize } from "node:path";
import { listen, project, require } from "../tests/browser/site.mjs";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };
const SERVED = ["/benches/", "/target/bench/", "/target/page/", "/src/catalog/"];
// An isolated page has a finer clock, and may measure its memory.
const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/** Runs first in the page and in its worker, because the browser's own count leaves WebAssembly memories out. */
function watchMemories() {
  if (globalThis.memories) return;
  globalThis.memories = [];
  for (const name of ["instantiate", "instantiateStreaming"]) {
    const original = WebAssembly[name];
    WebAssembly[name] = async (...values) => {
      const result = await original(...values);
      globalThis.memories.push((result.instance ?? result).exports.memory);
      return result;
    };
  }
}

export const origin = await listen(async (request, response) => {
  const path = normalize(new URL(request.url, "http://localhost").pathname);
  const file = SERVED.some((folder) => path.startsWith(folder)) && (await readFile(join(project, path)).catch(() => null));
  const isSiteScript = file && path.startsWith("/target/bench/site/") && path.endsWith(".js");
  const body = path === "/" ? '<!doctype html><meta charset="utf-8"><body>' : isSiteScript ? `(${watchMemories})();${file}` : file;
  response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "text/html", ...ISOLATION }).end(body || "");
});

export const browser = await require("playwright-core").chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--disable-gpu", "--enable-blink-features=ForceEagerMeasureMemory"],
});

/**
 * Runs `body` with a new tab in a fresh profile.
 * @template T
 * @param {string} path
 * @param {(page: import("playwright-core").Page) => Promise<T>} body
 * @returns {Promise<T>}
 */
export async function inTab(path, body) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, serviceWorkers: "block" });
  try {
    const page = await context.newPage();
    await page.goto(origin + path);
    return await body(page);
  } finally {
    await context.close();
  }
}

/**
 * Calls a function of a module in benches/in-page.
 * @param {import("playwright-core").Page} page
 * @param {string} module
 * @param {string} name
 * @param {...unknown} values
 * @returns {Promise<any>}
 */
export function call(page, module, name, ...values) {
  const run = async ([url, key, json]) => (await import(url))[key](...JSON.parse(json));
  return page.evaluate(run, [`/benches/in-page/${module}.js`, name, JSON.stringify(values)]);
}
