// Trunk's last step: puts the scripts and the style sheet beside the WebAssembly module.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

await import("./install.mjs");
const { build } = await import("esbuild");

const outdir = process.env.TRUNK_STAGING_DIR ?? process.argv[2];
if (!outdir) throw new Error("Usage: node www/bundle.mjs FOLDER");
const minify = process.env.TRUNK_PROFILE === "release";

/**
 * CodeMirror styles a shadow root with a constructed sheet but a document with a <style> element,
 * which a strict Content-Security-Policy refuses. This makes it use the sheet for both.
 * @type {import("esbuild").Plugin}
 */
const constructedStyles = {
  name: "constructed-styles",
  setup(bundler) {
    bundler.onLoad({ filter: /style-mod\.js$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      const shadowOnly = "!root.head && ";
      if (!source.includes(shadowOnly)) throw new Error("style-mod has changed: revisit www/bundle.mjs");
      return { contents: source.replace(shadowOnly, "") };
    });
  },
};

await build({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: { page: "src/page.ts", worker: "src/worker.ts", heatscope: "css/heatscope.css" },
  external: ["./heatscope-web.js"],
  bundle: true,
  format: "esm",
  target: "es2022",
  plugins: [constructedStyles],
  minify,
  outdir,
});

if (minify) await build({ entryPoints: [join(outdir, "heatscope-web.js")], minify, outdir, allowOverwrite: true });
