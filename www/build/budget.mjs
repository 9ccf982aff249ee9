// Prints the gzipped bytes between a cold cache and a template's picture, and fails if they are over a budget.
// A browser test holds these lists to the truth.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

export const BUDGETS = { page: 1_300_000, embed: 1_260_000 };

const SHARED_FILES = ["runtime.js", "heatscope-web.js", "heatscope-web_bg.wasm.xz", "heatscope-engine_bg.wasm.xz", "worker.js"];
/** What index.html and embed.html preload. */
export const PAGE_FILES = [...SHARED_FILES, "heatscope-web-page.wasm", "heatscope-web-editor.wasm", "heatscope-web-panel.wasm"];
export const EMBED_FILES = ["embed.js", ...SHARED_FILES];

/** @type {(...names: string[]) => string[]} */
const engineParts = (...names) => names.map((name) => `heatscope-engine-${name}.wasm`);

export const APPS = {
  page: ["index.html", "icon.svg", "manifest.webmanifest", "heatscope.css", "page.js", ...PAGE_FILES],
  embed: ["embed.html", "icon.svg", "page.css", "frame.js", ...EMBED_FILES, ...engineParts("link")],
};

/** For a template that uses much of its language. */
export const DIALECTS = {
  Heat: ["resource-types.json", ...engineParts("heat", "conditions", "nesting", "functions", "pattern")],
  AWS: [...["IAM", "Lambda", "S3", "SQS"].map((name) => `aws-types-${name}.bin`), ...engineParts("aws", "sam", "conditions", "pattern")],
};

/** @param {string} site */
function check(site) {
  const build = join(site, readdirSync(site).find((name) => name.startsWith("build-")) ?? "");
  const built = readdirSync(build);
  /** @type {(names: string[]) => number} */
  const bytesOf = (names) => names.reduce((sum, name) => sum + gzipSync(readFileSync(join(built.includes(name) ? build : site, name))).length, 0);
  /** @type {(bytes: number, label: string) => void} */
  const print = (bytes, label) => console.log(`${(bytes / 1000).toFixed(1).padStart(7)} kB  ${label}`);

  for (const name of built.filter((each) => !each.startsWith("aws-types-"))) print(bytesOf([name]), `  ${name}`);
  for (const app of /** @type {const} */ (["page", "embed"])) {
    for (const [dialect, files] of Object.entries(DIALECTS)) {
      const bytes = bytesOf([...APPS[app], ...files]);
      const isOver = bytes > BUDGETS[app];
      print(bytes, `to the ${app}'s picture, for ${dialect}: ${isOver ? "OVER" : "within"} its budget of ${BUDGETS[app] / 1000} kB`);
      if (isOver) process.exitCode = 1;
    }
  }
}

const [, script, site] = process.argv;
if (site && script?.endsWith("budget.mjs")) check(site);
