// Runs inside the real page, and watches it from outside: through the editor and the DOM.
import { painted } from "./timing.js";

const PATIENCE_MS = 90_000;
const scope = () => document.querySelector("heat-scope")?.shadowRoot ?? document;
const root = () => scope().querySelector(".heatscope");
const editor = () => scope().querySelector(".cm-content").cmTile.root.view;
const isIdle = () => root().dataset.busy === "false";
const isDrawn = (name) => scope().querySelector(`[data-node="${name}"]`) !== null;

/** Resolves in the task that makes `holds` true. @type {(holds: () => boolean) => Promise<void>} */
function until(holds) {
  return new Promise((resolve, reject) => {
    const finish = (settle, value) => (observer.disconnect(), clearTimeout(timer), settle(value));
    const observer = new MutationObserver(() => holds() && finish(resolve));
    const timer = setTimeout(finish, PATIENCE_MS, reject, new Error(`The page never reached ${holds}`));
    observer.observe(root(), { subtree: true, childList: true, attributeFilter: ["data-busy"] });
    if (holds()) finish(resolve);
  });
}

/** Waits for the worker, and then for a frame that adds nothing to the picture. @type {() => Promise<void>} */
async function complete() {
  for (let before = -1; ; ) {
    await until(isIdle);
    await painted();
    const now = scope().querySelectorAll(".p-world *").length;
    if (now === before && isIdle()) return;
    before = now;
  }
}

/** @type {(action: () => void, done: () => Promise<void>) => Promise<number>} */
async function time(action, done) {
  const start = performance.now();
  action();
  await done();
  return performance.now() - start;
}

/** Milliseconds from replacing the text to the complete picture. @type {(text: string) => Promise<number>} */
export function open(text) {
  const view = editor();
  const replace = () => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, userEvent: "input.paste" });
  return time(replace, () => painted().then(complete));
}

/** Milliseconds from pasting a log to the frame with its timeline and its cause's card. @type {(text: string, cause: string) => Promise<number>} */
export function pasteLog(text, cause) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const paste = () => root().dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  return time(paste, () => until(() => isDrawn(cause) && scope().querySelector(".timeline li") !== null).then(painted));
}

/** Milliseconds from an insertion to the frame that shows the node. @type {(at: number, text: string, name: string) => Promise<number>} */
export function add(at, text, name) {
  return time(() => editor().dispatch({ changes: { from: at, insert: text } }), () => until(() => isDrawn(name)).then(painted));
}

/** Milliseconds from an insertion to the next frame, which shows its text whatever the worker does. @type {(at: number, text: string) => Promise<number>} */
export const type = (at, text) => time(() => editor().dispatch({ changes: { from: at, insert: text } }), painted);

/** Milliseconds from an edit to the frame after the worker's last answer. @type {(change: object) => Promise<number>} */
export function change(changes) {
  return time(() => editor().dispatch({ changes }), () => until(() => !isIdle()).then(() => until(isIdle)).then(painted));
}

/** Adds and removes a resource with a new name each time. @type {(at: number, text: string, first: number, count: number) => Promise<void>} */
export async function churn(at, text, first, count) {
  for (let number = first; number < first + count; number += 2) {
    const [name, insert] = [`Added${number}`, text.replace("Added", `Added${number}`)];
    editor().dispatch({ changes: { from: at, insert } });
    await until(() => isDrawn(name));
    editor().dispatch({ changes: { from: at, to: at + insert.length } });
    await until(() => !isDrawn(name));
  }
  await complete();
}

let [actedAt, answeredAt] = [0, 0];

/** Notes the last click or key, and the end of the last frame that followed it or an answer from the worker. @type {() => void} */
export function watchInput() {
  const answered = () => painted().then(() => (answeredAt = performance.now()));
  for (const type of ["pointerup", "click", "keydown", "beforeinput"]) addEventListener(type, ({ timeStamp }) => ((actedAt = timeStamp), answered()), true);
  new MutationObserver(() => isIdle() && answered()).observe(root(), { attributeFilter: ["data-busy"] });
}

/** Milliseconds between those two. @type {() => Promise<number>} */
export const responseTime = () => complete().then(() => answeredAt - actedAt);

const longTasks = [];

/** @type {() => void} */
export function watchLongTasks() {
  new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
}

/** The lengths of the tasks over 50 ms since the last call. @type {() => Promise<number[]>} */
export async function takeLongTasks() {
  await complete();
  return longTasks.splice(0);
}

let importing;

/** Starts a clock when the page next hands its worker a large message. @type {() => void} */
export function watchImport() {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message, ...rest) {
    if (message.byteLength > 200_000) importing ??= time(() => {}, () => painted().then(complete));
    return postMessage.call(this, message, ...rest);
  };
}

/** Milliseconds from that message to the complete picture. @type {() => Promise<number>} */
export const importTime = () => importing ?? Promise.reject(new Error("The worker was sent no files"));
