// Decides which functions of a module go in which file. A poor choice costs a download, and never changes a result.
import { KIND } from "./binary.mjs";
import { readModule } from "./read.mjs";
import { writeFiles } from "./write.mjs";

/** @typedef {import("./read.mjs").Func} Func */
/** @typedef {import("../parts.mjs").Part} Part */

/** A shorter function goes with its callers. It is often an accessor, or stands for all others with the same code. */
const LEAST_BYTES = 120;

/**
 * The paths in a function's name, without `heatscope::`. `own` says whose code it is; the others are its type arguments.
 * For `<alloc::vec::Vec<heatscope::scene::Node>>::push`, they are `alloc::vec::Vec::push` and `scene::Node`.
 * @param {string} name
 */
export function pathsIn(name) {
  const plain = name.replaceAll(/\[[0-9a-f]+\]|->|heatscope\[[0-9a-f]+\]::/g, "");
  const paths = plain.match(/\w+(::[\w{}#]+)+/g) ?? [];
  let depth = 0;
  let outside = "";
  for (const piece of plain.split(/([<>])/)) {
    if (piece === "<") depth++;
    else if (piece === ">") depth--;
    else if (depth === 0) outside += piece.replace(/::$/, "");
  }
  return { own: plain.startsWith("<") ? (paths[0] ?? "") + outside : outside, paths };
}

/** The part with the longest path that leads to this one. @type {(table: Part[]) => (path: string) => Part | undefined} */
function finder(table) {
  const parts = new Map(table.flatMap((part) => part.paths.map((path) => [path, part])));
  return (path) => {
    for (const steps = path.split("::"); steps.length > 0; steps.pop()) {
      const part = parts.get(steps.join("::"));
      if (part) return part;
    }
    return undefined;
  };
}

/** @type {(roots: Func[], isElsewhere: (callee: Func) => boolean) => Set<Func>} */
function reached(roots, isElsewhere) {
  const found = new Set(roots);
  for (const { calls } of found) {
    for (const { callee } of calls) if (!isElsewhere(callee)) found.add(callee);
  }
  return found;
}

/**
 * The core is what the exports and function pointers reach without entering a part. A part is the code that the table
 * gives it, and whatever else that reaches outside the core.
 * @param {import("./read.mjs").Module} module
 * @param {Part[]} table
 */
export function divide({ functions, exports, pointers }, table) {
  const find = finder(table);
  /** @type {Map<Func, Part>} */
  const owners = new Map();
  /** @type {Map<Func, Part>} */
  const mentions = new Map();
  for (const each of functions) {
    const { own, paths } = pathsIn(each.name);
    const owner = find(own);
    const mentioned = owner ?? paths.map(find).find(Boolean);
    if (mentioned && mentioned.name !== "core") mentions.set(each, mentioned);
    if (owner && owner.name !== "core" && (each.body?.length ?? 0) >= LEAST_BYTES) owners.set(each, owner);
  }
  const exported = exports.filter(({ kind }) => kind === KIND.function).map(({ index }) => /** @type {Func} */ (functions[index]));
  // A stub would be no shorter than these.
  const isTrivial = (/** @type {Func} */ { body, calls }) => (body?.length ?? 0) < (calls.length === 0 ? LEAST_BYTES : 20);
  const pointersOf = (/** @type {Part | undefined} */ part) => pointers.filter((each) => (isTrivial(each) ? undefined : mentions.get(each)) === part);
  const core = reached([...functions.filter(({ body }) => !body), ...exported, ...pointersOf(undefined)], (callee) => owners.has(callee));
  const parts = table.map((part) => {
    const roots = [...functions.filter((each) => owners.get(each) === part), ...pointersOf(part)].filter((each) => !core.has(each));
    return { part, functions: reached(roots, (callee) => core.has(callee) || owners.has(callee)) };
  });
  return { core, parts: parts.filter((part) => part.functions.size > 0) };
}

/**
 * @param {Buffer} bytes A module that has its functions' names. The files have none.
 * @param {Part[]} table
 */
export function cut(bytes, table) {
  const module = readModule(bytes);
  const { core, parts } = divide(module, table);
  const files = writeFiles(module, core, parts.map((part) => part.functions));
  if (![files.core, ...files.parts].every((file) => WebAssembly.validate(file))) throw new Error("Cutting gave an invalid module");
  return { core: files.core, parts: parts.map(({ part }, at) => ({ part, bytes: /** @type {Uint8Array} */ (files.parts[at]) })) };
}
