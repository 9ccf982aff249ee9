// Prints the gzipped size of the page's first load, and fails if it is over the budget.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const BUDGET_BYTES = 700_000;
/** What the page does not fetch before it has drawn its first picture. A browser test holds this list to the truth. */
const NOT_AT_FIRST = /(^|\/)(embed\.|frame\.js|heat-scope\.js|icon-512|service-worker\.js|worker\.js|heatscope-engine|resource-types|heatscope-jinja)/;

/**
 * @param {string} site
 * @returns {string[]}
 */
export function firstLoad(site) {
  const paths = readdirSync(site, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
  return paths.filter((path) => /\.\w+$/.test(path) && !NOT_AT_FIRST.test(path));
}

/** @type {(bytes: number, label: string) => void} */
const print = (bytes, label) => console.log(`${(bytes / 1000).toFixed(1).padStart(7)} kB  ${label}`);

const [, script, site] = process.argv;
if (site && script?.endsWith("budget.mjs")) {
  const sizes = firstLoad(site).map((path) => ({ path, bytes: gzipSync(readFileSync(join(site, path))).length }));
  for (const { path, bytes } of sizes.toSorted((a, b) => b.bytes - a.bytes)) print(bytes, path);
  const total = sizes.reduce((sum, { bytes }) => sum + bytes, 0);
  print(total, `first load, gzipped; the budget is ${BUDGET_BYTES / 1000} kB`);
  if (total > BUDGET_BYTES) {
    console.error("The first load is over its budget.");
    process.exitCode = 1;
  }
}
