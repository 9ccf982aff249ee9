// Prints the gzipped size of each stage of loading, and fails if the first is over the budget.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const BUDGET_BYTES = 2_800_000;
/** What the page fetches only after its first picture, by when. A browser test holds this to the truth. */
const LATER = {
  "the manual": /^manual\//,
  "the renderer, for a Jinja template": /\/heatscope-jinja/,
  "AWS's types, of which a template needs a few services": /\/aws-types-/,
  "following a folder, once one is linked": /\/folder\.js/,
  "embedding and offline use": /(^|\/)(aws-types\.bin|embed\.|frame\.js|heat-scope\.js|icon-512|service-worker\.js)/,
};

/** @type {(site: string) => string[]} */
const filesOf = (site) =>
  readdirSync(site, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => /\.\w+$/.test(path));

/** @type {(site: string) => string[]} */
export const firstLoad = (site) => filesOf(site).filter((path) => !Object.values(LATER).some((stage) => stage.test(path)));

/** @type {(site: string, paths: string[], label: string) => number} */
function printSize(site, paths, label) {
  const bytes = paths.reduce((sum, path) => sum + gzipSync(readFileSync(join(site, path))).length, 0);
  console.log(`${(bytes / 1000).toFixed(1).padStart(7)} kB  ${label}`);
  return bytes;
}

const [, script, site] = process.argv;
if (site && script?.endsWith("budget.mjs")) {
  const first = printSize(site, firstLoad(site), `the first load, gzipped; its budget is ${BUDGET_BYTES / 1000} kB`);
  for (const path of firstLoad(site)) printSize(site, [path], `  ${path}`);
  for (const [label, stage] of Object.entries(LATER)) printSize(site, filesOf(site).filter((path) => stage.test(path)), label);
  if (first > BUDGET_BYTES) {
    console.error("The first load is over its budget.");
    process.exitCode = 1;
  }
}
