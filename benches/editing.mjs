// Edits in the real page: how soon they are painted, against Mermaid, and whether they leave memory behind.
import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { inApp, insertion, megabytes } from "./app.mjs";
import { call, inTab } from "./chromium.mjs";
import { largeTemplates } from "./corpus.mjs";
import { atLeast, figure, median } from "./table.mjs";

/** @typedef {import("./inputs.mjs").Input} Input */
/** @typedef {import("./table.mjs").Row} Row */
/** @typedef {Pick<Input, "name" | "text" | "isGenerated"> & { graph: Graph, path?: string }} Subject */
/** @typedef {{ names: string[], edges: [number, number][] }} Graph */
/** @typedef {{ picture: number, text: number, nextKey: number }} Times */

const [WARMING_EDITS, TIMED_EDITS] = [6, 9];
const FRAME_MS = 1000 / 60;
/** Long enough for the last edit's animation to end. */
const PAUSE_MS = 400;
/** From a picture's first frame to the next key. */
const KEY_GAP_MS = 30;
const MERMAID_BUDGET_MS = 2500;
const MERMAID_PATIENCE_MS = 45_000;
const SMALL = { below: 50, sample: 8, mostLagMs: 5 };
const MEDIUM = { from: 70, to: 120, gain: 2 };
const LARGE = { from: 1000, gain: 4 };
/** Types that get a card in the Architecture view. */
const STORES = { heat: "OS::Swift::Container", aws: "AWS::S3::Bucket" };

/** Each wait begins as a frame ends, but keys come at any time, so the edits are spread over a frame. @type {(ms: number, number: number) => Promise<void>} */
const staggered = (ms, number) => pause(ms + (FRAME_MS * number) / TIMED_EDITS);

/**
 * The medians until a new resource is drawn, until a comment is, and until one is that is typed right after the resource.
 * @param {Subject} subject
 * @param {{ view?: string, showsEverything?: boolean }} [options]
 * @returns {Promise<Times>}
 */
function timeEdits({ text: template, path, graph }, { view = "Dependencies", showsEverything = false } = {}) {
  const { at, text } = insertion(template, graph.names.at(-1), view === "Architecture" ? STORES : undefined);
  return inApp(async (page, app) => {
    // A Jinja source means nothing without its tree.
    if (path?.includes(".j2.")) await app.open(dirname(path)).then(() => app.goToFile(basename(path)));
    else await call(page, "app", "open", template);
    await app.view(view);
    if (showsEverything) await page.locator(".p-toolbar").getByText("Summary", { exact: true }).click();
    await call(page, "app", "churn", at, text, 100, WARMING_EDITS);
    const [pictures, texts, nextKeys] = [[], [], []];
    for (let number = 0; number < TIMED_EDITS; number++) {
      await staggered(PAUSE_MS / 2, number);
      pictures.push(await call(page, "app", "add", at, text.replace("Added", `Added${number}`), `Added${number}`));
      await staggered(KEY_GAP_MS, number);
      nextKeys.push(await call(page, "app", "type", at, `# after ${number}\n`));
      await staggered(PAUSE_MS, number);
      texts.push(await call(page, "app", "type", at, `# ${number}\n`));
    }
    return { picture: median(pictures), text: median(texts), nextKey: median(nextKeys) };
  });
}

/** The median redraw, or none if the first takes too long. @type {(graph: Graph) => Promise<number | undefined>} */
function timeMermaid(graph) {
  return inTab("/", async (page) => {
    await call(page, "mermaid", "redraw", { names: ["a", "b"], edges: [[0, 1]] });
    const redraw = () => call(page, "mermaid", "redraw", graph);
    const first = await Promise.race([redraw(), pause(MERMAID_PATIENCE_MS, undefined, { ref: false })]);
    if (first === undefined) return undefined;
    const times = [];
    for (let spent = first; spent < MERMAID_BUDGET_MS && times.length < TIMED_EDITS; spent += times.at(-1)) {
      await staggered(PAUSE_MS / 2, times.length);
      times.push(await redraw());
    }
    return median(times) ?? first;
  });
}

/** @type {(subject: Subject) => boolean} */
const isSmall = ({ graph }) => graph.names.length < SMALL.below;
/** @type {(subject: Subject) => boolean} */
const isMedium = ({ graph }) => graph.names.length >= MEDIUM.from && graph.names.length <= MEDIUM.to;
/** @type {(subject: Subject) => boolean} */
const isEditable = ({ text }) => insertion(text, "") !== undefined;

/** Every template of medium size, and small ones at even steps through the corpus. @type {(choice: import("./corpus.mjs").Choice) => Subject[]} */
function corpusSubjects(choice) {
  if (choice.files.length) return [];
  const all = largeTemplates(choice).map(({ name, path, graph }) => {
    const names = graph.nodes.map((node) => node.id);
    const edges = graph.edges.map(({ from, to }) => [names.indexOf(from), names.indexOf(to)]);
    return { name, path, text: readFileSync(path, "utf8"), graph: { names, edges } };
  });
  const small = all.filter((subject) => isSmall(subject) && isEditable(subject) && !subject.name.includes(".j2."));
  const step = Math.ceil(small.length / SMALL.sample);
  return [...small.filter((_, index) => index % step === 0), ...all.filter(isMedium)];
}

/** @type {(subject: Subject, ours: number) => Promise<Partial<Row>>} */
async function againstMermaid(subject, ours) {
  const mermaid = await timeMermaid(subject.graph);
  const peerMs = mermaid ?? MERMAID_PATIENCE_MS;
  const peers = `Mermaid ${mermaid ? "" : "over "}${figure(peerMs)}`;
  if (isMedium(subject) && !subject.isGenerated) return { peers, ...atLeast(peerMs / ours, MEDIUM.gain) };
  if (subject.graph.names.length >= LARGE.from) return { peers, ...atLeast(peerMs / ours, LARGE.gain) };
  return { peers, ratio: `${figure(peerMs / ours)}x` };
}

/** @type {(input: string, times: Times) => Row} */
function textRow(input, { text, nextKey }) {
  const ours = `${figure(text)}; right after an edit ${figure(nextKey)}`;
  return { measure: "The text alone, ms", input, ours, target: `≤ ${figure(FRAME_MS)}`, met: Math.max(text, nextKey) <= FRAME_MS };
}

/** @type {(inputs: Input[], choice: import("./corpus.mjs").Choice) => Promise<Row[]>} */
export async function measureEdits(inputs, choice) {
  const keys = inputs.filter(({ isKey, graph }) => isKey && graph.names.length);
  const others = corpusSubjects(choice).filter(({ name }) => !keys.some((key) => key.name === name));
  const rows = [];
  const textRows = [];
  const lags = [];
  for (const subject of [...keys, ...others].toSorted((a, b) => a.graph.names.length - b.graph.names.length)) {
    const row = { measure: "Edit to paint, ms", input: `${subject.name} (${subject.graph.names.length})` };
    if (!isEditable(subject)) {
      rows.push({ ...row, ours: "needs block-style YAML" });
      continue;
    }
    const isKey = keys.includes(subject);
    const times = await timeEdits(subject);
    const comparison = isKey || !isSmall(subject) ? await againstMermaid(subject, times.picture) : {};
    rows.push({ ...row, ours: `${figure(times.picture)}; the text alone ${figure(times.text)}`, ...comparison });
    if (isSmall(subject)) lags.push(times.picture - times.text);
    else textRows.push(textRow(row.input, times));
    if (subject.name.startsWith("hotstack/") && isMedium(subject)) {
      textRows.push(textRow(`${row.input}, everything shown`, await timeEdits(subject, { showsEverything: true })));
    }
    if (isKey) {
      const { picture } = await timeEdits(subject, { view: "Architecture" });
      rows.push({ ...row, input: `${row.input}, Architecture`, ours: figure(picture) });
    }
  }
  if (lags.length) {
    const cells = { ours: figure(median(lags)), target: `≤ ${SMALL.mostLagMs}`, met: median(lags) <= SMALL.mostLagMs };
    rows.push({ measure: "The picture after the text, ms", input: `median of ${lags.length} below ${SMALL.below} resources`, ...cells });
  }
  return [...rows, ...textRows];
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
