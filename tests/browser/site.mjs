// Serves the built page and opens it in Chromium.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { extname, join, normalize, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const project = fileURLToPath(new URL("../..", import.meta.url));
export const require = createRequire(join(project, "www/"));
export const site = resolve(project, process.env.HEATSCOPE_SITE ?? "target/page");

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
// Every test runs under a strict policy and a sub-path, so that nothing comes to depend on less.
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' blob:; connect-src *";
const PREFIX = "/tools/heatscope/";

export async function listen(handler) {
  const server = createServer(handler);
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  server.unref();
  return `http://127.0.0.1:${server.address().port}`;
}

export async function serve() {
  const origin = await listen(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = normalize(pathname.slice(PREFIX.length) || "index.html");
    const body = pathname.startsWith(PREFIX) && (await readFile(join(site, name)).catch(() => null));
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "Content-Type": type, "Content-Security-Policy": POLICY }).end(body || "");
  });
  return origin + PREFIX;
}

export function launch({ args = [] } = {}) {
  const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
  return require("playwright-core").chromium.launch({ executablePath, args: ["--disable-gpu", ...args] });
}
