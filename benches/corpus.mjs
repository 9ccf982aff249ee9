// The corpus's templates and projects that are large enough for their pictures to be hard to read.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { project } from "../tests/browser/site.mjs";

/** @typedef {{ debug: boolean, match: RegExp, files: string[] }} Choice */
/** @typedef {{ nodes: { id: string, width: number, height: number }[], edges: { from: string, to: string }[] }} Graph */
/** @typedef {{ name: string, path: string, graph: Graph }} Template */

export const corpus = join(project, "../shared/corpus");
const FEWEST_RESOURCES = 11;
const TYPE = /["\s{]Type"?\s*:\s*["']?\w+::|\stype\s*:\s*["']?(\w+::|\S+\.yaml)/g;

/** Runs `heatscope graph`. A template with errors is still drawn. @type {(choice: Choice, ...options: string[]) => string} */
export function draw({ debug }, ...options) {
  const program = join(project, "target", debug ? "debug" : "release", "heatscope");
  const { stdout, error } = spawnSync(program, ["graph", ...options], { encoding: "utf8", maxBuffer: 1 << 28 });
  if (error) throw error;
  return stdout;
}

/** @type {(choice: Choice) => { name: string, path: string }[]} */
function candidates({ match, files }) {
  if (files.length) return files.map((path) => ({ name: path, path }));
  if (!existsSync(corpus)) return [];
  const names = readdirSync(corpus, { recursive: true, encoding: "utf8" }).filter((name) => /\.(ya?ml|json|template)$/.test(name) && match.test(name));
  const all = names.toSorted().map((name) => ({ name, path: join(corpus, name) }));
  return all.filter(({ path }) => (readFileSync(path, "utf8").match(TYPE)?.length ?? 0) >= FEWEST_RESOURCES);
}

/** @type {Template[] | undefined} */
let found;

/** @type {(choice: Choice) => Template[]} */
export function largeTemplates(choice) {
  found ??= candidates(choice)
    .map((file) => ({ ...file, graph: JSON.parse(draw(choice, file.path, "--format", "json") || '{"nodes": []}') }))
    .filter(({ graph }) => graph.nodes.length >= FEWEST_RESOURCES);
  return found;
}

/** The folders that hold one tree of templates each. @type {(choice: Choice) => { name: string, path: string }[]} */
export function projects({ match, files }) {
  const names = ["magnum", "openshift", "tripleo-2016", "tripleo-2017", "tripleo-2021"].map((name) => `${name}/`);
  return files.length || !existsSync(corpus) ? [] : names.filter((name) => match.test(name)).map((name) => ({ name, path: join(corpus, name) }));
}
