// Stands in for the editor, whose script is large: an embed may not need it, and a picture need not wait for it.
import type { Editor } from "./editor";
import type { EditorListener } from "./events";

/** The longest that the editor waits for the first picture. */
const PATIENCE_MS = 1000;

let loaded: typeof import("./editor") | undefined;

export async function loadEditor(): Promise<typeof import("./editor")> {
  loaded ??= await import("./editor");
  return loaded;
}

/** Resolves once the app around `element` has drawn its answers. */
function settled(element: Element): Promise<void> {
  const app = element.closest<HTMLElement>(".heatscope")!;
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => app.dataset.busy === "false" && finish());
    function finish(): void {
      observer.disconnect();
      resolve();
    }
    observer.observe(app, { attributeFilter: ["data-busy"] });
    setTimeout(finish, PATIENCE_MS);
  });
}

/** Has the methods of `Editor`, and keeps their calls until there is one. */
export class LateEditor implements Record<keyof Editor, unknown> {
  #editor?: Editor;
  readonly #calls: ((editor: Editor) => void)[] = [];

  constructor(parent: HTMLElement, listener: EditorListener) {
    const create = (module: typeof import("./editor")): void => {
      this.#editor = new module.Editor(parent, listener);
      for (const call of this.#calls.splice(0)) call(this.#editor);
    };
    const fail = (): void => {
      const textContent = "The editor could not be downloaded. Check the connection, then reload the page.";
      parent.append(Object.assign(document.createElement("p"), { className: "editor-missing", role: "alert", textContent }));
    };
    if (loaded) create(loaded);
    else settled(parent).then(loadEditor).then(create, fail);
  }

  readonly show = this.#forwarding("show");
  readonly forget = this.#forwarding("forget");
  readonly setMarks = this.#forwarding("setMarks");
  readonly reveal = this.#forwarding("reveal");
  readonly focus = this.#forwarding("focus");
  readonly destroy = this.#forwarding("destroy");

  #forwarding(method: keyof Editor): (...values: unknown[]) => void {
    return (...values) => {
      const call = (editor: Editor): void => Reflect.apply(editor[method], editor, values);
      if (this.#editor) call(this.#editor);
      else this.#calls.push(call);
    };
  }
}
