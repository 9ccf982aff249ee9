// Hover, completion, go to definition, references and rename: CodeMirror asks, Rust answers.
import { type Extension, Prec, type Text } from "@codemirror/state";
import { type Command, EditorView, type Tooltip, hoverTooltip, keymap } from "@codemirror/view";
import { type Completions, type Hover, offsetsOf, positionAt } from "./answers";
import { completion } from "./completion";
import type { CursorEventKind, EditorListener } from "./events";

export function element(tag: string, className: string, textContent = ""): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent });
}

export function assistance(listener: EditorListener): Extension {
  async function ask<T>(kind: CursorEventKind, doc: Text, offset: number): Promise<T | null> {
    return JSON.parse((await listener({ kind, ...positionAt(doc, offset) })) ?? "null");
  }

  async function hover({ state: { doc } }: EditorView, offset: number): Promise<Tooltip | null> {
    const found = await ask<Hover>("hover", doc, offset);
    if (!found) return null;
    const dom = element("div", "editor-hover");
    function add(kind: string, text: string | null): void {
      if (text) dom.append(element("div", `hover-${kind}`, text));
    }
    add("title", found.title);
    add("subtitle", found.subtitle);
    add("description", found.description);
    for (const { label, value } of found.facts) {
      add("label", label);
      add("value", value);
    }
    if (found.reference) {
      dom.append(Object.assign(element("a", "link hover-link", "Reference"), { href: found.reference, target: "_blank", rel: "noreferrer" }));
    }
    const { from, to } = offsetsOf(doc, found.range);
    return { pos: from, end: to, above: true, create: () => ({ dom }) };
  }

  function atCursor(kind: CursorEventKind): Command {
    return ({ state }) => {
      void ask(kind, state.doc, state.selection.main.head);
      return true;
    };
  }

  return [
    hoverTooltip(hover, { hideOnChange: true }),
    completion((doc, offset) => ask<Completions>("complete", doc, offset)),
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
        if (offset !== null) void ask("definition", view.state.doc, offset);
        return offset !== null;
      },
    }),
  ];
}
