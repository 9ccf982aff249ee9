// Edits in the real page: how soon they are painted, against Mermaid, and whether they leave memory behind.
import { setTimeout as pause } from "node:timers/promises";
import { inApp, insertion, megabytes } from "./app.mjs";
import { call, inTab } from "./chromium.mjs";
import { atLeast, figure, median } from "./table.mjs";

/** @typedef {import("./inputs.mjs").Input} Input */
/** @typedef {import("./table.mjs").Row} Row */

const [WARMING_EDITS, TIMED_EDITS] = [6, 9];
/** Long enough for the last edit's animation to end. */
const PAUSE_MS = 500;
const MERMAID_BUDGET_MS = 2500;
const MERMAID_PATIENCE_MS = 45_000;
/** Below this many resources, both take about a frame. */
const LARGE_GRAPH = 70;
/** Types that get a card in the Architecture view. */
const STORES = { heat: "OS::Swift::Container", aws: "AWS::S3::Bucket" };

/** Until a new resource is drawn, and until a comment is, which no picture can be sooner than. @type {(input: Input, edit: { at: number, text: string }, view: string) => Promise<number[]>} */
function timeEdits(input, { at, text }, view) {
  return inApp(async (page, app) => {
    await call(page, "app", "open", input.text);
    await app.view(view);
    await call(page, "app", "churn", at, text, 100, WARMING_EDITS);
    const [times, floors] = [[], []];
    for (let number = 0; number < TIMED_EDITS; number++) {
      await pause(PAUSE_MS);
      times.push(await call(page, "app", "add", at, text.replace("Added", `Added${number}`), `Added${number}`));
      await pause(PAUSE_MS);
      floors.push(await call(page, "app", "type", at, `# ${number}\n`));
    }
    return [times, floors].map(median);
  });
}

/** The median redraw, or none if the first takes too long. @type {(graph: import("./inputs.mjs").Graph) => Promise<number | undefined>} */
function timeMermaid(graph) {
  return inTab("/", async (page) => {
    await call(page, "mermaid", "redraw", { names: ["a", "b"], edges: [[0, 1]] });
    const redraw = () => call(page, "mermaid", "redraw", graph);
    const first = await Promise.race([redraw(), pause(MERMAID_PATIENCE_MS, undefined, { ref: false })]);
    if (first === undefined) return undefined;
    const times = [];
    for (let spent = first; spent < MERMAID_BUDGET_MS && times.length < TIMED_EDITS; spent += times.at(-1)) {
      await pause(PAUSE_MS);
      times.push(await redraw());
    }
    return median(times) ?? first;
  });
}

/** @type {(inputs: Input[]) => Promise<Row[]>} */
export async function measureEdits(inputs) {
  const rows = [];
  for (const input of inputs.filter(({ isKey, graph }) => isKey && graph.names.length)) {
    const row = { measure: "Edit to paint, ms", input: input.name };
    const edit = insertion(input.text, input.graph.names.at(-1));
    if (!edit) {
      rows.push({ ...row, ours: "needs block-style YAML" });
      continue;
    }
    const [ours, floor] = await timeEdits(input, edit, "Dependencies");
    const mermaid = await timeMermaid(input.graph);
    const peerMs = mermaid ?? MERMAID_PATIENCE_MS;
    const ratio = input.graph.names.length >= LARGE_GRAPH ? atLeast(peerMs / ours, 2) : { ratio: `${figure(peerMs / ours)}x` };
    rows.push({ ...row, ours: `${figure(ours)}; the text alone ${figure(floor)}`, peers: `Mermaid ${mermaid ? "" : "over "}${figure(peerMs)}`, ...ratio });
    const [architecture] = await timeEdits(input, insertion(input.text, input.graph.names.at(-1), STORES), "Architecture");
    rows.push({ ...row, input: `${input.name}, Architecture`, ours: figure(architecture) });
  }
  return rows;
}

/** @type {(inputs: Input[]) => Promise<Row[]>} */
export function measureLeaks([input]) {
  const { at, text } = insertion(input.text, input.graph.names.at(-1));
  return inApp(async (page) => {
    await call(page, "app", "open", input.text);
    // The first edits fill the undo history, and make the browser compile what they run.
    await call(page, "app", "churn", at, text, 0, 300);
    const before = await megabytes(page);
    await call(page, "app", "churn", at, text, 300, 1000);
    const after = await megabytes(page);
    const cells = { ours: `${figure(before)} before, ${figure(after)} after`, ratio: `${(after / before).toFixed(2)}x` };
    return [{ measure: "1,000 edits, MB", input: input.name, ...cells, target: "≤ 1.1x", met: after <= 1.1 * before }];
  });
}
