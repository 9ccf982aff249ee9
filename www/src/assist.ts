// Hover, completion, go to definition, references and rename: CodeMirror asks, Rust answers.
import { type Completion, type CompletionContext, type CompletionResult, acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { type Command, EditorView, type Tooltip, hoverTooltip, keymap } from "@codemirror/view";

export type Ask = (event: string, offset: number, text: string) => Promise<string | undefined> | undefined;

interface Hover {
  from: number;
  to: number;
  /** Each is a class name and its text. */
  parts: [string, string][];
}

interface Completions {
  from: number;
  options: Completion[];
}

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
    const dom = element("div", "editor-hover");
    dom.append(...found.parts.map(([className, text]) => element("div", className, text)));
    return { pos: found.from, end: found.to, above: true, create: () => ({ dom }) };
  }

  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    const found = await answer<Completions>("complete", context.pos);
    // Unasked, a list opens only once a word is begun, so that Enter still makes a new line.
    return found && (context.explicit || found.from < context.pos) ? found : null;
  }

  function atCursor(event: string): Command {
    return (view) => {
      void ask(event, view.state.selection.main.head, "");
      return true;
    };
  }

  return [
    hoverTooltip(hover, { hideOnChange: true }),
    autocompletion({ override: [complete], icons: false }),
    Prec.high(
      keymap.of([
        { key: "Tab", run: acceptCompletion },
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
