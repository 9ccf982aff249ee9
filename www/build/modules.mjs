// Cuts and packs the page's and the engine's WebAssembly, and tells their scripts where the files are.
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ENGINE_PARTS, PAGE_PARTS } from "./parts.mjs";
import { cut } from "./wasm/cut.mjs";

/** In this form, a bundler that reads the npm package copies the file. @type {(file: string) => string} */
const addressOf = (file) => `new URL("${file}", import.meta.url).href`;

/** A core imports the function that loads its parts, which wasm-bindgen knows nothing of. @param {string} path */
function allowMoreImports(path) {
  const script = readFileSync(path, "utf8");
  const extended = script.replaceAll("= __wbg_get_imports();", "= { ...__wbg_get_imports(), ...moreImports };");
  if (extended === script) throw new Error("wasm-bindgen has changed: revisit www/build/modules.mjs");
  // Its default address is not used, and a bundler would look for the file.
  writeFileSync(path, `${extended.replace(/new URL\(.*, import\.meta\.url\)/, "undefined")}\nexport const moreImports = {};\n`);
}

/** As xz: a quarter smaller than with gzip, which is the best that many hosts offer. @param {Uint8Array} bytes */
function packed(bytes) {
  // Code has no alignment, which the usual settings expect.
  return execFileSync("xz", ["--check=crc32", "--lzma2=preset=6e,pb=0,lc=4"], { input: bytes, maxBuffer: Infinity });
}

/**
 * Returns the code of a `ModuleFiles` of www/src/modules.ts.
 * @param {string} folder
 * @param {string} name
 * @param {import("./parts.mjs").Part[]} table
 * @param {boolean} isRelease
 */
function prepare(folder, name, table, isRelease) {
  allowMoreImports(join(folder, `${name}.js`));
  const whole = `${name}_bg.wasm`;
  if (!isRelease) return `{ core: ${addressOf(whole)}, isPacked: false, parts: [] }`;

  const { core, parts } = cut(readFileSync(join(folder, whole)), table);
  rmSync(join(folder, whole));
  writeFileSync(join(folder, `${whole}.xz`), packed(core));
  const entries = parts.map(({ part, bytes }) => {
    const file = `${name}-${part.name}.wasm`;
    writeFileSync(join(folder, file), bytes);
    return `{ ...${JSON.stringify({ name: part.name, hint: part.hint?.source, isRare: part.isRare })}, url: ${addressOf(file)} }`;
  });
  return `{ core: ${addressOf(`${whole}.xz`)}, isPacked: true, parts: [${entries.join()}] }`;
}

/** @type {(folder: string, isRelease: boolean) => void} */
export function prepareModules(folder, isRelease) {
  const page = prepare(folder, "heatscope-web", PAGE_PARTS, isRelease);
  const engine = prepare(folder, "heatscope-engine", ENGINE_PARTS, isRelease);
  appendFileSync(join(folder, "heatscope-web.js"), `export const pageFiles = ${page};\nexport const engineFiles = ${engine};\n`);
}
