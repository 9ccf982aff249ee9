// `heatscope check` as a whole process: on a TripleO tree, and on CloudFormation templates against AWS's cloudformation-validate.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { project } from "../tests/browser/site.mjs";
import { overcloud, templatesIn } from "./inputs.mjs";
import { atLeast, figure, median } from "./table.mjs";

const ENGINES = ["CelEngine", "RegoEngine", "CompositeEngine"];
const RUNS = 5;
const TREE_MILLISECONDS = 2000;

/** The median time from start to exit, after one run that warms the disk's cache. @type {(command: string[], statuses: number[]) => number} */
function milliseconds([program, ...parameters], statuses) {
  const times = Array.from({ length: RUNS + 1 }, () => {
    const start = performance.now();
    const { status, stderr, error } = spawnSync(program, parameters, { encoding: "utf8", stdio: ["ignore", "ignore", "pipe"] });
    if (!statuses.includes(status)) throw error ?? new Error(`${program} failed: ${stderr}`);
    return performance.now() - start;
  });
  return median(times.slice(1));
}

/** @type {() => import("./table.mjs").Row[]} */
export function measureCheck() {
  const program = join(project, "target/release/heatscope");
  return [...measureAws(program), ...measureTree(program)];
}

/** @type {(program: string) => import("./table.mjs").Row[]} */
function measureTree(program) {
  if (!overcloud) return [];
  const time = milliseconds([program, "check", overcloud], [0, 1]);
  const row = { measure: "Checking a folder, whole process, ms", input: "tripleo-2021, every file", ours: figure(time) };
  return [{ ...row, target: `< ${figure(TREE_MILLISECONDS)}`, met: time < TREE_MILLISECONDS }];
}

/** @type {(program: string) => import("./table.mjs").Row[]} */
function measureAws(program) {
  const paths = templatesIn("aws").map(({ path }) => path);
  if (!paths.length) return [];
  // Status 1 means that it found errors.
  const ours = milliseconds([program, "check", ...paths], [0, 1]);
  const row = { measure: "Checking a folder, whole process, ms", input: `aws, ${paths.length} templates`, ours: figure(ours) };
  const python = process.env.HEATSCOPE_PYTHON;
  if (!python) return [{ ...row, peers: "cloudformation-validate is not installed" }];
  const timed = ENGINES.map((engine) => ({ engine, time: milliseconds([python, join(project, "benches/validate.py"), engine, ...paths], [0]) }));
  const [{ engine, time }] = timed.toSorted((one, other) => one.time - other.time);
  return [{ ...row, peers: `cloudformation-validate (${engine}) ${figure(time)}`, ...atLeast(time / ours, 5) }];
}
