// The templates to measure, with their graphs and native times from the probe.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { project } from "../tests/browser/site.mjs";
import { generate } from "./generate.mjs";

/** @typedef {{ name: string, text: string, isGenerated?: boolean }} Source */
/** @typedef {{ names: string[], sizes: [number, number][], edges: [number, number][], nativeMs: number }} Graph */
/**
 * @typedef {object} Input
 * @property {string} name
 * @property {string} text
 * @property {boolean} isAws
 * @property {boolean} [isGenerated]
 * @property {boolean} isKey whether the slow measures run on it too
 * @property {number} analysisMs
 * @property {Graph} graph as the page draws it
 * @property {Graph} explicitGraph without the edges that Heat's plug-ins add
 */

const shared = join(project, "../shared");
const hasShared = existsSync(join(shared, "make-template"));
const KEY_CORPUS = ["first/blockstorage-role.after.yaml", "openshift/openshift.yaml", "tripleo-2016/overcloud.yaml", "hotstack/uni01alpha.yaml"];
const OTHER_CORPUS = [
  "aws/VPC/VPC_With_Managed_NAT_And_Private_Subnet.yaml",
  "aws/VPC/FindInMapAZs.json",
  "aws/DMS/DMSAuroraToS3FullLoadAndOngoingReplication.yaml",
  "aws/IoT/amzn2-greengrass-cfn-pkg.yaml",
  "aws/EFS/efs_with_automount_to_ec2.yaml",
];

/** The folder of a whole TripleO tree, if there is one. */
export const overcloud = hasShared ? join(shared, "corpus/tripleo-2021") : undefined;

/** Every template of a folder of the corpus, if there is one. @type {(folder: string) => { path: string, text: string }[]} */
export function templatesIn(folder) {
  if (!hasShared) return [];
  const paths = readdirSync(join(shared, "corpus", folder), { recursive: true, encoding: "utf8" }).filter((path) => /\.(ya?ml|json)$/.test(path));
  const files = paths.toSorted().map((path) => join(shared, "corpus", folder, path)).map((path) => ({ path, text: readFileSync(path, "utf8") }));
  return files.filter(({ text }) => /^\s*"?[rR]esources"?\s*:/m.test(text) && !/^resource_registry:/m.test(text));
}

/** @type {(paths: string[], input?: string) => any} */
export const probe = (paths, input) => JSON.parse(execFileSync(join(project, "target/release/examples/probe"), paths, { input, maxBuffer: 1 << 28 }));

/** @type {(size: number, seed: number) => Source} */
const generated = (size, seed) => ({ name: `generated ${size}`, text: generate(size, seed + 1), isGenerated: true });

/** @type {(size: number, seed?: number) => Source} */
export function synthetic(size, seed = 0) {
  if (!hasShared) return generated(size, seed);
  const text = execFileSync(join(shared, "make-template"), [size, seed].map(String), { encoding: "utf8", maxBuffer: 1 << 28 });
  return { name: `make-template ${size}${seed ? ` ${seed}` : ""}`, text, isGenerated: true };
}

/** @type {(folder: string, name: string) => { name: string, text: string }} */
const read = (folder, name) => ({ name, text: readFileSync(folder ? join(folder, name) : name, "utf8") });

/** @type {(source: Source, isKey: boolean) => Input} */
function probed({ name, text, isGenerated }, isKey) {
  const isAws = /\bAWS::\w+::/.test(text) && !/\bOS::|HeatTemplateFormatVersion/.test(text);
  return { name, text, isAws, isGenerated, isKey, ...probe([], text) };
}

/** @type {(files: string[]) => Input[]} */
export function load(files) {
  if (files.length) return files.map((file) => probed(read("", file), true));
  const corpus = (names) => (hasShared ? names.map((name) => read(join(shared, "corpus"), name)) : []);
  const examples = readdirSync(join(project, "www/examples")).filter((name) => name.endsWith(".yaml"));
  const key = [...corpus(KEY_CORPUS), synthetic(100), synthetic(1000)];
  const others = [
    ...corpus(OTHER_CORPUS),
    ...examples.map((name) => read(join(project, "www"), `examples/${name}`)),
    ...(hasShared ? [synthetic(60, 901), synthetic(250, 902)] : []),
    ...[40, 120, 400].map((size) => generated(size, size)),
  ];
  return [...key.map((source) => probed(source, true)), ...others.map((source) => probed(source, false))];
}
