// The bundler's settings, shared by the site and the npm package.
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

await import("../install.mjs");
const { build } = await import("esbuild");

export const www = fileURLToPath(new URL("..", import.meta.url));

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
      if (!source.includes(shadowOnly)) throw new Error("style-mod has changed: revisit www/build/bundle.mjs");
      return { contents: source.replace(shadowOnly, "") };
    });
  },
};

/** Finds the scripts that wasm-bindgen wrote. @type {(folder: string) => import("esbuild").Plugin} */
export const generatedIn = (folder) => ({
  name: "generated",
  setup: (bundler) => bundler.onResolve({ filter: /heatscope-(web|engine)\.js$/ }, ({ path }) => ({ path: resolve(folder, path) })),
});

/** @param {import("esbuild").BuildOptions} options */
export function bundle(options) {
  const plugins = [constructedStyles, ...(options.plugins ?? [])];
  return build({ absWorkingDir: www, bundle: true, format: "esm", target: "es2022", ...options, plugins });
}
