// Trunk's last step: bundles the scripts and styles, and arranges the site.
//
// Everything but the entry points goes in one folder named after its content, so no cache can mix two builds.
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { EMBED_FILES, PAGE_FILES } from "./budget.mjs";
import { bundle, generatedIn, www } from "./bundle.mjs";
import { buildManual } from "./manual.mjs";
import { prepareModules } from "./modules.mjs";

const site = process.env.TRUNK_STAGING_DIR ?? process.argv[2];
if (!site) throw new Error("Usage: node www/build/site.mjs FOLDER");
const isRelease = process.env.TRUNK_PROFILE === "release";
const minify = isRelease;

/** @type {(...path: string[]) => string} */
const textOf = (...path) => readFileSync(join(...path), "utf8");

/** The name and length of each part of aws-types.bin. */
const awsServices = [...textOf(www, "../src/catalog/aws-types.txt").matchAll(/^(\w+) (\d+)/gm)];

/** @param {string} outdir Holds the WebAssembly modules and their scripts. */
async function bundleAssets(outdir) {
  const generated = readdirSync(outdir).filter((name) => name.endsWith(".js"));
  await bundle({ entryPoints: generated.map((name) => join(outdir, name)), bundle: false, allowOverwrite: true, minify, outdir });
  await bundle({ entryPoints: ["css/heatscope.css", "css/page.css"], minify, outdir });
  const shared = { external: ["./heatscope-web.js"], minify, outdir };
  /** @type {import("esbuild").Plugin} */
  const separately = {
    name: "separately",
    setup: (bundler) => bundler.onResolve({ filter: /^\.\/(runtime|embed|editor|folder)$/ }, ({ path }) => ({ path: `${path}.js`, external: true })),
  };
  const parts = ["src/runtime.ts", "src/editor.ts", "src/folder.ts"];
  await bundle({ entryPoints: parts, plugins: [separately], ...shared });
  const AWS_SERVICES = JSON.stringify(awsServices.map(([, name]) => name));
  // As one file, since a page cannot preload what a worker imports.
  await bundle({ entryPoints: ["src/worker.ts"], plugins: [generatedIn(outdir)], define: { AWS_SERVICES }, minify, outdir });
  const define = { STYLES: JSON.stringify(textOf(outdir, "heatscope.css")) };
  await bundle({ entryPoints: ["src/page.ts", "src/embed.ts", "src/frame.ts"], plugins: [separately], define, ...shared });
}

/**
 * Writes each service's types as a file, so that a first visit or an embed fetches only what its template uses.
 * @param {string} folder
 */
function splitAwsTypes(folder) {
  const whole = readFileSync(join(folder, "aws-types.bin"));
  let start = 0;
  for (const [, name, length] of awsServices) {
    writeFileSync(join(folder, `aws-types-${name}.bin`), whole.subarray(start, start + Number(length)));
    start += Number(length);
  }
}

/** Has the browser fetch these at once, and not each after the one that names it. @type {(names: string[]) => string} */
function preloading(names) {
  const links = names.map((name) => (name.endsWith(".js") ? `<link rel="modulepreload" href="${name}" />` : `<link rel="preload" href="${name}" as="fetch" crossorigin />`));
  return links.map((link) => `  ${link}\n  `).join("");
}

/** @type {(content: string | Buffer) => string} */
const integrityOf = (content) => `sha256-${createHash("sha256").update(content).digest("base64")}`;

const unnamed = join(site, "assets");
const built = readdirSync(site).filter((name) => name !== "index.html");
mkdirSync(unnamed);
for (const name of built) renameSync(join(site, name), join(unnamed, name));
prepareModules(unnamed, isRelease);
await bundleAssets(unnamed);
cpSync(join(www, "static"), site, { recursive: true });

const assets = readdirSync(unnamed).toSorted();
const integrities = assets.map((name) => integrityOf(readFileSync(join(unnamed, name))));
const version = `build-${createHash("sha256").update(integrities.join()).digest("hex").slice(0, 12)}`;
// After `assets` is listed, since the service worker keeps the whole file and not these.
splitAwsTypes(unnamed);
renameSync(unnamed, join(site, version));

let index = textOf(site, "index.html");
const policy = /\s*<meta\s+http-equiv="Content-Security-Policy"[^>]*>/;
const embed = textOf(site, "embed.html").replace(/<meta charset[^>]*>/, (charset) => charset + index.match(policy)?.[0]);
// `trunk serve` reloads the page with an inline script, and its builds are not worth keeping offline.
const isServed = index.includes("__TRUNK_ADDRESS__");
if (isServed) index = index.replace(policy, "").replace(/\s*<link rel="manifest"[^>]*>/, "");
for (const [name, html, first] of /** @type {const} */ ([["index.html", index, PAGE_FILES], ["embed.html", embed, EMBED_FILES]])) {
  const preloaded = html.replace("</head>", `${preloading(first.filter((file) => assets.includes(file)))}</head>`);
  const linked = preloaded.replace(/(href|src)="([^"]+)"/g, (whole, key, path) => (assets.includes(path) ? `${key}="${version}/${path}"` : whole));
  writeFileSync(join(site, name), linked);
}

const outfile = join(site, "heat-scope.js");
await bundle({ entryPoints: ["src/script-tag.ts"], format: "iife", define: { VERSION: JSON.stringify(version) }, minify, outfile });

if (!isServed) {
  const entries = readdirSync(site).filter((name) => name !== version);
  const build = { version, entries, assets: assets.map((name, at) => [`${version}/${name}`, integrities[at]]) };
  const define = { BUILD: JSON.stringify(build) };
  await bundle({ entryPoints: { "service-worker": "service-worker/index.ts" }, format: "iife", define, minify, outdir: site });
}

// Last, so that the service worker does not fetch it.
buildManual(site);
