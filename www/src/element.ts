// <heat-scope>. It is all that a page loads until one of them scrolls into view.
import type { ExportFormat, HeatScopeEvents, Kind, Report, Selection, Theme, Value, View } from "./api.js";
import type { Signal } from "./config";
import { configOf, isOn, parseParameters } from "./element-source";
import type * as Embed from "./embed";
import type { Mounted } from "./heatscope-web.js";

const DEFAULT_HEIGHT = "480px";
const HEIGHT_WITH_PANEL = "680px";
const START_MARGIN = "200px";
/** Attributes that a running app follows. A change of any other starts it afresh. */
const LIVE = ["view", "focus", "theme", "parameters"];

// The host page's rules can reach the element, so inheritance is cut one level down.
// CodeMirror scrolls every ancestor to show its cursor, but stops at a sticky one.
const FRAME_STYLES = `
:host { display: block; margin-block: 1em }
:host([hidden]) { display: none }
[part=frame] {
  all: initial; display: block; position: sticky; box-sizing: border-box; height: 100%; overflow: clip; direction: ltr;
  isolation: isolate; visibility: inherit; border: 1px solid #8892a04d; border-radius: 10px;
}
[part=frame] > p {
  position: absolute; inset: 0; z-index: 1; display: grid; place-content: center; margin: 0; padding: 24px; overflow-wrap: anywhere;
  background: #f6f7f9; color: #5a6474; font: 14px/1.5 system-ui, sans-serif; text-align: center;
}
[part=frame] > p > button { justify-self: center; margin-top: 12px; padding: 4px 14px; font: inherit }
:host([theme=dark]) [part=frame] > p { background: #111419; color: #9ba5b5 }
@media (prefers-color-scheme: dark) {
  :host(:not([theme=light])) [part=frame] > p { background: #111419; color: #9ba5b5 }
}`;

let load: () => Promise<typeof Embed>;
let isBesideEditor: boolean;

/** One life of the app. */
interface Run {
  ready: Promise<Mounted>;
  app?: Mounted;
  /** Fails whoever still waits for it. */
  abandon?: (reason: Error) => void;
  cancelFetching?: () => void;
}

export class HeatScopeElement extends HTMLElement {
  static readonly observedAttributes = [...LIVE, "height", "src", "link", "deployment", "environments", "editable", "panel", "editor"];

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #sheet = new CSSStyleSheet();
  readonly #frame = document.createElement("div");
  readonly #observer = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#start(),
    { rootMargin: START_MARGIN },
  );
  #run?: Run;
  #files?: Record<string, string>;
  #selection: Selection | null = null;

  constructor() {
    super();
    this.#sheet.replaceSync(FRAME_STYLES);
    this.#root.adoptedStyleSheets = [this.#sheet];
    this.#frame.part.add("frame");
    this.#root.append(this.#frame);
    this.#setHeight(null);
    // Documentation themes take single keys for search and paging, and cannot see that one is typed into a field here.
    for (const name of ["keydown", "keypress", "keyup"]) {
      this.addEventListener(name, (event) => (event as KeyboardEvent).key !== "Tab" && event.stopPropagation());
    }
  }

  get view(): View {
    return (this.getAttribute("view") ?? "dependencies") as View;
  }

  set view(view: View) {
    this.setAttribute("view", view);
  }

  get theme(): Theme {
    return (this.getAttribute("theme") ?? "system") as Theme;
  }

  set theme(theme: Theme) {
    this.setAttribute("theme", theme);
  }

  /** Setting it replaces all of the form's values. */
  get parameters(): Record<string, Value> {
    return parseParameters(this.getAttribute("parameters") ?? "") as Record<string, Value>;
  }

  set parameters(values: Record<string, Value> | string) {
    this.setAttribute("parameters", typeof values === "string" ? values : JSON.stringify(values));
  }

  /** Text by path, in place of `src` and the children. The first is the root template. */
  get files(): Record<string, string> | undefined {
    return this.#files;
  }

  set files(files: Record<string, string> | undefined) {
    this.#files = files;
    this.#restart();
  }

  get selection(): Selection | null {
    return this.#selection;
  }

  /** Starts the element even if it is out of view, as each method does. Rejects if the template cannot be opened. */
  async start(): Promise<void> {
    await this.#start().ready;
  }

  async select(name: string | null, kind: Kind = "resource"): Promise<void> {
    (await this.#start().ready).select(kind, name ?? "");
  }

  async report(): Promise<Report> {
    return JSON.parse(await this.export("json"));
  }

  async export(format: ExportFormat): Promise<string> {
    return (await this.#start().ready).produce(format);
  }

  /** The address that opens this state in the full editor, without hidden values. */
  async editorLink(): Promise<string | null> {
    return (await this.#start().ready).produce("link");
  }

  connectedCallback(): void {
    // A property set before the element was defined would hide its accessor.
    for (const name of ["view", "theme", "parameters", "files"]) {
      const early = Object.getOwnPropertyDescriptor(this, name);
      if (early && Reflect.deleteProperty(this, name)) Reflect.set(this, name, early.value);
    }
    this.#restart();
  }

  disconnectedCallback(): void {
    this.#stop();
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    const app = this.#run?.app;
    this.#setHeight(this.getAttribute("height"));
    if (name === "height") return;
    if (!app || !LIVE.includes(name)) {
      if (before !== now) this.#restart();
    } else {
      try {
        app.reconfigure(name, JSON.stringify(configOf(this, {})));
      } catch (error) {
        this.#emit("heatscope-error", { message: (error as Error).message });
      }
    }
  }

  #setHeight(written: string | null): void {
    const { style } = this.#sheet.cssRules[0] as CSSStyleRule;
    style.height = isOn(this, "panel") ? HEIGHT_WITH_PANEL : DEFAULT_HEIGHT;
    if (written) style.height = Number(written) > 0 ? `${written}px` : written;
  }

  #emit<K extends keyof HeatScopeEvents>(name: K, detail: HeatScopeEvents[K]["detail"]): void {
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
  }

  #say(textContent: string, role: "status" | "alert"): HTMLElement {
    const message = Object.assign(document.createElement("p"), { textContent, role });
    this.#frame.replaceChildren(message);
    return message;
  }

  #stop(): void {
    this.#observer.disconnect();
    this.#run?.cancelFetching?.();
    this.#run?.app?.free();
    this.#run?.abandon?.(new Error("The <heat-scope> element was removed or given another template."));
    this.#run = undefined;
    this.#selection = null;
  }

  #restart(): void {
    this.#stop();
    if (!this.isConnected) return;
    this.#say("Loading the diagram…", "status");
    this.#observer.observe(this);
  }

  #start(): Run {
    if (!this.isConnected) throw new Error("The <heat-scope> element is not in a document.");
    if (this.#run) return this.#run;
    this.#observer.disconnect();
    const run = (this.#run = {} as Run);
    run.ready = this.#mount(run);
    run.ready.catch((error: unknown) => {
      if (this.#run !== run) return;
      const message = (error instanceof Error ? error.message : String(error)).replaceAll("`", "");
      run.app?.free();
      run.app = undefined;
      this.#say(message, "alert");
      this.#emit("heatscope-error", { message });
    });
    return run;
  }

  async #mount(run: Run): Promise<Mounted> {
    if (typeof WebAssembly === "undefined") {
      throw new Error("This diagram needs WebAssembly, which this browser lacks or has turned off.");
    }
    const parsed = new Promise((resolve) =>
      document.readyState === "loading" ? addEventListener("DOMContentLoaded", resolve, { once: true }) : resolve(null),
    );
    const embed = await load().catch((cause: unknown) => {
      throw new Error("heatscope could not be loaded. From another site, its files must allow CORS.", { cause });
    });
    await Promise.all([embed.compiled({ editable: isOn(this, "editable"), panel: isOn(this, "panel") }), parsed]);
    // Started afresh meanwhile: whoever waits gets the new app.
    if (this.#run !== run) return this.#start().ready;
    this.#root.adoptedStyleSheets = [this.#sheet, embed.styles];
    const editor = this.getAttribute("editor");
    const home = editor ? new URL(editor, this.baseURI).href : isBesideEditor ? embed.home : undefined;
    const config = configOf(this, this.#files);
    const message = this.#say("Loading the diagram…", "status");
    const cancel = Object.assign(document.createElement("button"), { textContent: "Cancel", onclick: () => run.cancelFetching?.() });
    return new Promise((resolve, reject) => {
      let isReady = false;
      run.abandon = reject;
      const listen = (signal: Signal): void => {
        if (this.#run !== run) return;
        if (signal.name === "failed") reject(new Error(signal.message));
        else if (signal.name === "fetching") {
          run.cancelFetching = signal.cancel;
          message.firstChild!.textContent = signal.progress;
          if (!cancel.isConnected) message.append(cancel);
        } else if (signal.name === "mounted") message.remove();
        else if (signal.name === "summary" && !isReady) {
          isReady = true;
          resolve(run.app!);
          this.#emit("heatscope-ready", { resources: signal.resources, errors: signal.errors, warnings: signal.warnings });
        } else if (signal.name === "select" || signal.name === "deselect") {
          this.#selection = signal.name === "select" ? { kind: signal.kind, name: signal.path } : null;
          if (isReady) this.#emit("heatscope-select", this.#selection);
        } else if (signal.name === "change" && isReady) this.#emit("heatscope-change", null);
      };
      run.app = embed.mount(this.#frame, config, { home, listen });
    });
  }
}

/**
 * `besideEditor` if the script is served with the full editor.
 * @internal
 */
export function define(loader: () => Promise<typeof Embed>, besideEditor: boolean): void {
  load = loader;
  isBesideEditor = besideEditor;
  if (!customElements.get("heat-scope")) customElements.define("heat-scope", HeatScopeElement);
}

declare global {
  interface HTMLElementTagNameMap {
    "heat-scope": HeatScopeElement;
  }
  interface GlobalEventHandlersEventMap extends HeatScopeEvents {}
}
