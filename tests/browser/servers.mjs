// Servers that a test can watch and change: one for the built site, and one for pages and templates of its own.
import { readFile } from "node:fs/promises";
import { extname, join, normalize } from "node:path";
import { listen, site } from "./site.mjs";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/**
 * Serves `folder` under `prefix`, and `files` over it. While `down`, it drops every connection.
 * `rewrite(path, read)` may answer in the folder's place.
 */
export async function staticServer({ folder, prefix = "/", files = {}, headers = {} }) {
  const server = { requests: [], down: false, rewrite: (path, read) => read(path) };
  const read = async (path) => files[path] ?? (folder && (await readFile(join(folder, normalize(`/${path}`))).catch(() => null)));
  const origin = await listen(async (request, response) => {
    if (server.down) return request.socket.destroy();
    const { pathname } = new URL(request.url, "http://localhost");
    const path = pathname.slice(prefix.length).replace(/(^|\/)$/, "$1index.html");
    server.requests.push(path);
    const body = pathname.startsWith(prefix) && (await server.rewrite(path, read));
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "Content-Type": type, ...headers }).end(body || "");
  });
  return Object.assign(server, { origin, address: origin + prefix });
}

export const CORS = { "Access-Control-Allow-Origin": "*" };

/** With the headers of GitHub Pages. */
export const siteServer = (prefix = "/") => staticServer({ folder: site, prefix, headers: { ...CORS, "Cache-Control": "max-age=600" } });
