// Hover, completion, go to definition, references and rename: CodeMirror asks, Rust answers.
import { type Extension, Prec } from "@codemirror/state";
import { type Command, EditorView, type Tooltip, hoverTooltip, keymap } from "@codemirror/view";
import { type Completions, completion } from "./completion";

export type Ask = (event: string, offset: number, text: string) => Promise<string | undefined> | undefined;

type Hover = [from: number, to: number, parts: [kind: string, text: string][]];

export function element(tag: string, className: string, textContent = ""): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent });
}

export function assistance(ask: Ask): Extension {
  async function answer<T>(event: string, offset: number): Promise<T | null> {
    return JSON.parse((await ask(event, offset, "")) ?? "null");
  }

  async function hover(_view: EditorView, offset: number): Promise<Tooltip | null> {
    const found = await answer<Hover>("hover", offset);
    if (!found) return null;
    const [pos, end, parts] = found;
    const dom = element("div", "editor-hover");
    dom.append(...parts.map(([kind, text]) => element("div", `hover-${kind}`, text)));
    return { pos, end, above: true, create: () => ({ dom }) };
  }

  function atCursor(event: string): Command {
    return (view) => {
      void ask(event, view.state.selection.main.head, "");
      return true;
    };
  }

  return [
    hoverTooltip(hover, { hideOnChange: true }),
    completion((offset) => answer<Completions>("complete", offset)),
    Prec.high(
      keymap.of([
        { key: "F12", run: atCursor("definition"), shift: atCursor("references") },
        { key: "Mod-b", run: atCursor("definition"), shift: atCursor("references") },
        { key: "F2", run: atCursor("rename") },
        { key: "Mod-.", run: atCursor("quick-fix") },
      ]),
    ),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const offset = (event.ctrlKey || event.metaKey) && event.button === 0 ? view.posAtCoords(event) : null;
        if (offset !== null) void ask("definition", offset, "");
        return offset !== null;
      },
    }),
  ];
}
