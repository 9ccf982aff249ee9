// Each feature through each interface, on a small and a large template.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { project } from "../tests/browser/site.mjs";
import { inApp, inEmbed, insertion } from "./app.mjs";
import { call } from "./chromium.mjs";
import { synthetic } from "./inputs.mjs";
import { figure, median } from "./table.mjs";

/** @typedef {import("../tests/browser/driver.mjs").Driver} Driver */
/** @typedef {{ text: string, resource: string, parameter: string }} Subject */
/** @typedef {(app: Driver, subject: Subject) => Promise<unknown>} Step */

const SIZES = [30, 1000];
/** No other measure uses it. */
const SEED = 77;
const ROUNDS = 3;
/** Long enough for the last step's animation to end. */
const PAUSE_MS = 400;

/** @type {(app: Driver, name: string) => Promise<void>} */
const tool = (app, name) => app.page.locator(".picture").getByRole("button", { name, exact: true }).click();

/** In order. The time is that of a step's last click or key. A step without a name only prepares the next. @type {[string, Step][]} */
const STEPS = [
  ["Flip a parameter", (app, { parameter }) => app.field(parameter).locator("input").click()],
  ["Search", (app, { resource }) => app.page.getByLabel("Find by name or type").fill(resource)],
  ["Go to a resource", (app) => app.page.keyboard.press("Enter")],
  ["Details", (app) => app.panel("Details")],
  ["Focus", (app) => tool(app, "Focus")],
  ["", (app) => tool(app, "Show all")],
  ["Waves", (app) => tool(app, "Waves")],
  ["Hide implied edges", (app) => tool(app, "Hide").then(() => app.page.getByLabel("Edges that others imply").check())],
  ["", (app) => app.page.keyboard.press("Escape")],
  ["Export SVG", (app) => app.download(() => app.menu("Export", /^SVG/))],
  ["Architecture view", (app) => app.view("Architecture")],
  ["Conditions view", (app) => app.view("Conditions")],
  ["Parameters view", (app) => app.view("Parameters")],
  ["Trace a parameter", (app, { parameter }) => app.node(parameter).dispatchEvent("click")],
  ["Scenarios", (app) => app.panel("Scenarios")],
  ["Problems", (app) => app.panel(/^Problems/)],
];

/** @type {[string, Step][]} */
const PAGE_STEPS = [
  ["", (app) => app.view("Dependencies")],
  ["Compare", (app) => app.menu("Compare", /^Pin/)],
  ["Share", (app) => app.click("Share")],
];

/** @type {Record<string, (file: string) => string[]>} */
const COMMANDS = {
  check: (file) => ["check", file],
  report: (file) => ["report", file],
  graph: (file) => ["graph", file],
  "graph --view parameters": (file) => ["graph", "--view", "parameters", file],
  "graph --view conditions": (file) => ["graph", "--view", "conditions", file],
  "graph --view architecture": (file) => ["graph", "--view", "architecture", file],
  diff: (file) => ["diff", file, file],
};

/** @type {(text: string) => Subject} */
function subjectOf(text) {
  const resources = [...text.slice(text.indexOf("\nresources:")).matchAll(/^ {2}(\w+):\n {4}type: OS::/gm)];
  return { text, resource: resources[resources.length >> 1][1], parameter: /^ {2}(\w+):[^\n]*boolean/m.exec(text)[1] };
}

/** @type {(steps: [string, Step][], subject: Subject) => (page: import("playwright-core").Page, app: Driver) => Promise<Record<string, number>>} */
const timeSteps = (steps, subject) => async (page, app) => {
  const times = { Paste: await call(page, "app", "open", subject.text) };
  const { at, text } = insertion(subject.text, subject.resource);
  await pause(PAUSE_MS);
  times["Add a resource"] = await call(page, "app", "add", at, text, "Added");
  await call(page, "app", "watchInput");
  for (const [name, step] of steps) {
    await pause(PAUSE_MS);
    await step(app, subject);
    const ms = await call(page, "app", "responseTime");
    if (name) times[name] = ms;
  }
  return times;
};

/** @type {(subject: Subject) => Record<string, number>} */
function timeCommands({ text }) {
  const folder = mkdtempSync(join(tmpdir(), "heatscope-"));
  const file = join(folder, "template.yaml");
  writeFileSync(file, text);
  const times = Object.entries(COMMANDS).map(([name, command]) => {
    const start = performance.now();
    const { status } = spawnSync(join(project, "target/release/heatscope"), command(file), { stdio: "ignore" });
    // 1 means that the template has errors, which takes as long to find.
    if (status !== 0 && status !== 1) throw new Error(`heatscope ${name} ended with ${status}`);
    return [name, performance.now() - start];
  });
  rmSync(folder, { recursive: true });
  return Object.fromEntries(times);
}

/** @type {() => Promise<import("./table.mjs").Row[]>} */
export async function measureFeatures() {
  const subjects = SIZES.map((size) => subjectOf(synthetic(size, SEED).text));
  const interfaces = {
    page: (subject) => inApp(timeSteps([...STEPS, ...PAGE_STEPS], subject)),
    embed: (subject) => inEmbed(timeSteps(STEPS, subject)),
    "command line": timeCommands,
  };
  const rows = [];
  for (const [where, time] of Object.entries(interfaces)) {
    const rounds = subjects.map(() => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, subject] of subjects.entries()) rounds[index].push(await time(subject));
    }
    const cell = (name) => rounds.map((times) => figure(median(times.map((each) => each[name])))).join(" / ");
    rows.push(...Object.keys(rounds[0][0]).map((name) => ({ measure: `${name}, ms`, input: `${where}, ${SIZES.join(" / ")} resources`, ours: cell(name) })));
  }
  return rows;
}
