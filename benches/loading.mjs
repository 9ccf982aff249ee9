// From a cold cache to the picture of a `?url=` template, on a slow line.
import { existsSync, readFileSync } from "node:fs";
import { extname, join, normalize, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { listen, project } from "../tests/browser/site.mjs";
import { browser } from "./chromium.mjs";
import { corpus } from "./corpus.mjs";
import { figure, median } from "./table.mjs";

const BYTES_PER_MS = 10_000_000 / 8 / 1000;
const LATENCY_MS = 50;
const PACKET_BYTES = 8192;
const RUNS = 3;
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };
const APPS = [
  { name: "the page", path: "index.html", kilobytes: 1300, milliseconds: 1500 },
  { name: "an embed", path: "embed.html", kilobytes: 1000, milliseconds: Infinity },
];
const TEMPLATES = [
  "aws/ElasticLoadBalancing/ELBGuidedAutoScalingRollingUpgrade.yaml",
  "first/compute-role.before.yaml",
  "hotstack/snapshot-sno.yaml",
  "openshift/master.yaml",
  "sam/appsync-lambda-sfn-sam.yaml",
  "widdix/state/rds-mysql.yaml",
];

const FOLDERS = { site: resolve(project, process.env.HEATSCOPE_SITE ?? "target/bench/site"), corpus, examples: join(project, "www/examples") };
const packed = new Map();
/** When each packet was sent, and its length. */
let packets = [];
let lineIsFreeAt = 0;

/** @type {(path: string) => Buffer | undefined} */
function packedFile(path) {
  const [, folder, ...rest] = normalize(path).split("/");
  const file = join(FOLDERS[folder] ?? FOLDERS.site, ...rest);
  if (!packed.has(file) && existsSync(file)) packed.set(file, gzipSync(readFileSync(file)));
  return packed.get(file);
}

// The server is the slow line, since the browser's own throttling does not cover all that a worker fetches.
const origin = await listen(async (request, response) => {
  const { pathname } = new URL(request.url, "http://localhost");
  const body = packedFile(pathname);
  await sleep(LATENCY_MS);
  if (!body) return response.writeHead(404).end();
  const type = TYPES[extname(pathname)] ?? "application/octet-stream";
  response.writeHead(200, { "Content-Type": type, "Content-Encoding": "gzip", "Content-Length": body.length, "Cache-Control": "max-age=600" });
  for (let at = 0; at < body.length; at += PACKET_BYTES) {
    const packet = body.subarray(at, at + PACKET_BYTES);
    // A timer that fires a little late must not leave the line idle.
    lineIsFreeAt = Math.max(lineIsFreeAt, performance.now() - (at > 0 ? 5 : 0)) + packet.length / BYTES_PER_MS;
    await sleep(lineIsFreeAt - performance.now());
    packets.push({ time: Date.now(), bytes: packet.length });
    response.write(packet);
  }
  response.end();
});

/** Runs first in the page. An embed's picture is in a shadow root, where no observer of the document would see it. */
function watchForPicture() {
  globalThis.drawn = new Promise((finish) => {
    const look = () => {
      const root = document.querySelector("heat-scope")?.shadowRoot ?? document;
      if (root.querySelector("[data-node]")) finish({ time: Date.now(), milliseconds: performance.now() });
      else requestAnimationFrame(look);
    };
    look();
  });
}

/** @type {(path: string) => Promise<{ milliseconds: number, kilobytes: number }>} */
export async function openCold(path) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, serviceWorkers: "block" });
  try {
    const page = await context.newPage();
    await page.addInitScript(watchForPicture);
    packets = [];
    await page.goto(`${origin}/site/${path}`, { waitUntil: "commit" });
    await page.locator("[data-node]").first().waitFor({ state: "attached" });
    const { time, milliseconds } = await page.evaluate(() => globalThis.drawn);
    return { milliseconds, kilobytes: packets.filter((packet) => packet.time <= time).reduce((sum, { bytes }) => sum + bytes, 0) / 1000 };
  } finally {
    await context.close();
  }
}

/** @type {() => Promise<import("./table.mjs").Row[]>} */
export async function measureLoading() {
  const paths = existsSync(corpus) ? TEMPLATES.map((name) => `corpus/${name}`) : ["examples/template.yaml", "examples/thumbnails.aws.yaml"];
  const rows = [];
  for (const app of APPS) {
    for (const path of paths) {
      const runs = [];
      for (let run = 0; run < RUNS; run++) runs.push(await openCold(`${app.path}?url=${origin}/${path}`));
      const kilobytes = median(runs.map((run) => run.kilobytes));
      const milliseconds = median(runs.map((run) => run.milliseconds));
      rows.push({
        measure: `Cold cache to picture, in ${app.name}`,
        input: path.replace(/^\w+\//, ""),
        ours: `${figure(kilobytes)} kB, ${figure(milliseconds)} ms`,
        target: `≤ ${figure(app.kilobytes)} kB${app.milliseconds < Infinity ? `, ${figure(app.milliseconds)} ms` : ""}`,
        met: kilobytes <= app.kilobytes && milliseconds <= app.milliseconds,
      });
    }
  }
  return rows;
}
