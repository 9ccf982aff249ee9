// A log of 50,000 events, pasted into the real page and given to the command line.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { project } from "../tests/browser/site.mjs";
import { inApp } from "./app.mjs";
import { call } from "./chromium.mjs";
import { figure, median } from "./table.mjs";

/** With two events for each member and each of its steps, that makes 50,000. */
const MEMBERS = 2500;
const STEPS = 9;
const ROUNDS = 3;
/** The target is "about" a second, which is taken as up to half as much again. */
const MOST_MS = 1500;

const steps = Array.from({ length: STEPS }, (_, step) => `  step${step}: {type: OS::Heat::None${step ? `, depends_on: step${step - 1}` : ""}}\n`);
const TEMPLATES = {
  "main.yaml": `resources:\n  nodes: {type: OS::Heat::ResourceGroup, properties: {count: ${MEMBERS}, resource_def: {type: node.yaml}}}\n`,
  "node.yaml": `resources:\n${steps.join("")}`,
};

/** The last step of one member fails. @type {() => string} */
function log() {
  /** @type {[number, string, string][]} */
  const events = [[0, "", "IN_PROGRESS  Stack CREATE started"], [0, ".nodes", "IN_PROGRESS  state changed"]];
  for (let member = 0; member < MEMBERS; member++) {
    const ending = member === 7 ? "FAILED  Error: No room" : "COMPLETE  state changed";
    let second = 1 + (member % 600);
    events.push([second, `.nodes.${member}`, "IN_PROGRESS  state changed"]);
    for (let step = 0; step < STEPS; step++) {
      events.push([second, `.nodes.${member}.step${step}`, "IN_PROGRESS  state changed"]);
      second += 1 + ((member + step) % 13);
      events.push([second, `.nodes.${member}.step${step}`, step === STEPS - 1 ? ending : "COMPLETE  state changed"]);
    }
    events.push([second, `.nodes.${member}`, ending]);
  }
  events.push([900, ".nodes", "FAILED  Error: No room"], [900, "", "FAILED  Resource CREATE failed: Error: No room"]);
  const time = (/** @type {number} */ second) => new Date(Date.UTC(2026, 2, 1, 10, 0, second)).toISOString().replace("T", " ").replace(".000", "");
  return events.toSorted(([a], [b]) => a - b).map(([second, name, rest]) => `${time(second)} [big${name}]: CREATE_${rest}\n`).join("");
}

/** @type {(files: { name: string, buffer: Buffer }[], text: string) => number} */
function timeCommand(files, text) {
  const folder = mkdtempSync(join(tmpdir(), "heatscope-"));
  for (const { name, buffer } of files) writeFileSync(join(folder, name), buffer);
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    const printed = execFileSync(join(project, "target/release/heatscope"), ["deployment", "main.yaml", "-"], { cwd: folder, input: text });
    times.push(performance.now() - start);
    if (!printed.includes("Cause: nodes/7/step8")) throw new Error("heatscope deployment did not find the cause");
  }
  rmSync(folder, { recursive: true });
  return median(times);
}

/** @type {() => Promise<import("./table.mjs").Row[]>} */
export async function measureTimeline() {
  const files = Object.entries(TEMPLATES).map(([name, text]) => ({ name, mimeType: "text/yaml", buffer: Buffer.from(`heat_template_version: 2021-04-16\n${text}`) }));
  const text = log();
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    times.push(await inApp((page, app) => app.open(...files).then(() => call(page, "app", "pasteLog", text, "nodes/7/step8"))));
  }
  const ms = median(times);
  return [
    { measure: "Pasted log to cause and timeline, ms", input: "page, 50,000 events", ours: figure(ms), target: "about 1,000", met: ms <= MOST_MS },
    { measure: "deployment, ms", input: "command line, 50,000 events", ours: figure(timeCommand(files, text)) },
  ];
}
