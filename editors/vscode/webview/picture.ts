// Shows the server's SVG with its tabs, and reports what the user does.
import type { Action, FromWebview, Picture, ToWebview } from "../src/protocol";
import { Viewport } from "./viewport";

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void };

/** Panes are rounded down to this, so that dragging a splitter seldom asks for a layout. */
const PANE_STEP = 40;
const ZOOM_STEP = 1.25;

const editor = acquireVsCodeApi();
const find = (selector: string) => document.querySelector(selector) as HTMLElement;
const main = find("main");
const viewport = new Viewport(main);
const sheet = new CSSStyleSheet();
document.adoptedStyleSheets = [sheet];
let shown: Picture | undefined;

function send(action: Action): void {
  const round = (length: number) => Math.floor(length / PANE_STEP) * PANE_STEP;
  const isDark = ["vscode-dark", "vscode-high-contrast"].includes(document.body.dataset.vscodeThemeKind ?? "");
  // The window's size, which does not change with a notice or a scroll bar.
  const pane = { width: round(Math.max(innerWidth - 40, 0)), height: round(Math.max(innerHeight - 140, 0)) };
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- VS Code's function takes none
  editor.postMessage({ action, surface: { pane, theme: isDark ? "Dark" : "Light" } });
}

function button(text: string, onClick: () => void, attributes: Record<string, string> = {}): HTMLButtonElement {
  const element = document.createElement("button");
  element.textContent = text;
  element.addEventListener("click", onClick);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** Leaves equal buttons alone, so that they keep the keyboard's focus. */
function fill(selector: string, buttons: HTMLButtonElement[]): void {
  const holder = find(selector);
  if (holder.innerHTML !== buttons.map(({ outerHTML }) => outerHTML).join("")) holder.replaceChildren(...buttons);
}

function showControls({ views, view, trail, focus, everything }: Picture): void {
  const tabs = views.map(({ name, title }) => button(title, () => send({ kind: "view", view: name }), { "aria-pressed": String(name === view) }));
  fill("#views", tabs);
  const steps = trail.map((name, depth) => button(name, () => send({ kind: "leave", depth })));
  if (focus !== null) steps.push(button(`${focus} ✕`, () => send({ kind: "leave", depth: trail.length - 1 }), { title: "Show the whole stack" }));
  if (everything !== null) steps.push(button(everything ? "Show summary" : "Show everything", () => send({ kind: "everything" }), { class: "switch" }));
  fill("#trail", steps);
}

/** The content policy allows no inline style, so the drawing's rules go into a sheet of the page's own. */
function parse(markup: string): SVGSVGElement {
  const [element = "", rules = ""] = /<style>([^]*?)<\/style>/.exec(markup) ?? [];
  sheet.replaceSync(rules);
  const parsed = new DOMParser().parseFromString(markup.replace(element, ""), "image/svg+xml");
  return parsed.documentElement as Element as SVGSVGElement;
}

function show(picture: Picture): void {
  const subject = (one?: Picture) => JSON.stringify([one?.view, one?.trail, one?.focus, one?.everything]);
  showControls(picture);
  find("#notice").textContent = picture.warnings.join(" ");
  if (picture.svg !== shown?.svg) {
    viewport.show(parse(picture.svg), { isList: picture.isList, isNew: subject(picture) !== subject(shown) });
  }
  shown = picture;
}

function sendPoint(kind: "click" | "open", event: MouseEvent): void {
  const matrix = main.querySelector<SVGGElement>("svg > g")?.getScreenCTM();
  if (!matrix || viewport.wasDragged) return;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix.inverse());
  send({ kind, x, y });
}

addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
  if ("picture" in data) return show(data.picture);
  shown = undefined;
  for (const selector of ["#views", "#trail", "main"]) find(selector).replaceChildren();
  find("#notice").textContent = data.notice;
});
// Not `click`: the first of two clicks draws the picture again, and an element that is replaced gets none.
main.addEventListener("mouseup", (event) => {
  const isOnScrollBar = event.clientX >= main.clientWidth || event.clientY >= main.offsetTop + main.clientHeight;
  if (event.button === 0 && !isOnScrollBar) sendPoint(event.detail === 2 ? "open" : "click", event);
});
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") send({ kind: "back" });
});
addEventListener("resize", () => {
  viewport.refit();
  send({ kind: "refresh" });
});
new MutationObserver(() => send({ kind: "refresh" })).observe(document.body, { attributeFilter: ["data-vscode-theme-kind"] });
fill("#tools", [
  button("−", () => viewport.zoomBy(1 / ZOOM_STEP), { "aria-label": "Zoom out" }),
  button("+", () => viewport.zoomBy(ZOOM_STEP), { "aria-label": "Zoom in" }),
  button("Fit", () => viewport.fit()),
]);
send({ kind: "refresh" });
