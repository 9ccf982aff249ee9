// CodeMirror, as src/web/browser/editor.rs sees it. Offsets count UTF-16 units, and one for a line break.
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, foldGutter, foldKeymap } from "@codemirror/language";
import { type Diagnostic, forEachDiagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Extension, type StateEffect, Transaction } from "@codemirror/state";
import {
  EditorView,
  type ViewUpdate,
  drawSelection,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { type Ask, assistance, element } from "./assist";
import { brackets } from "./brackets";
import { highlighting } from "./highlighting";
import { indentation } from "./indentation";

/** Receives an event's name, an offset and a text. Questions are answered with a promise of JSON. */
export type EditorListener = Ask;

type Problem = [index: number, from: number, to: number, severity: Diagnostic["severity"], code: string, message: string, fixes: string[]];

/** Marks the app's own changes, which must not be reported back to it. */
const fromApp = Annotation.define<true>();

/** Names in a message stand in backticks. */
function prose(message: string): HTMLElement {
  const dom = element("span", "");
  dom.append(...message.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part)));
  return dom;
}

function foldMarker(open: boolean): HTMLElement {
  return element("span", open ? "fold-marker" : "fold-marker folded");
}

const basics: Extension = [
  lintGutter(),
  lineNumbers(),
  foldGutter({ markerDOM: foldMarker }),
  history(),
  // Otherwise typing that follows at once is undone together with the paste.
  EditorState.transactionExtender.of((change) =>
    change.isUserEvent("input.paste") ? { annotations: isolateHistory.of("full") } : null,
  ),
  drawSelection(),
  highlightSpecialChars(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  bracketMatching(),
  brackets,
  indentation,
  search({ top: true }),
  placeholder("Paste a Heat or CloudFormation template here, or drop a file, a folder or a zip."),
  keymap.of([...defaultKeymap, ...searchKeymap, ...historyKeymap, ...foldKeymap]),
  keymap.of([...lintKeymap, indentWithTab]),
  // Dropped files are opened by the app, not typed into the text.
  EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
];

export class Editor {
  private readonly view: EditorView;
  /** The documents not on screen, each with its own undo history and scroll position. */
  private readonly parked = new Map<string, [EditorState, StateEffect<unknown>]>();
  private path?: string;
  /** Whether the app's next change is an undo of its own, which the editor must not offer to undo in turn. */
  private awaitsUndo = false;

  constructor(
    parent: HTMLElement,
    private readonly listener: EditorListener,
  ) {
    this.view = new EditorView({
      parent,
      // An edit is reported before it is drawn, so that the worker analyses it meanwhile.
      dispatchTransactions: (transactions, view) => {
        transactions.forEach((transaction) => this.reportEdit(transaction));
        view.update(transactions);
      },
    });
  }

  /** Shows a file. Where `text` differs from what was last shown of it, the change can be undone. */
  show(path: string, text: string, readOnly: boolean): void {
    if (path !== this.path || readOnly !== this.view.state.readOnly) {
      if (this.path !== undefined) this.parked.set(this.path, [this.view.state, this.view.scrollSnapshot()]);
      const parked = this.parked.get(path);
      const resumed = parked?.[0].readOnly === readOnly ? parked : undefined;
      this.path = path;
      this.view.setState(resumed?.[0] ?? this.newState(path, text, readOnly));
      this.view.dispatch({ effects: resumed?.[1] ?? EditorView.scrollIntoView(0, { y: "start" }) });
    }
    this.replaceText(text.replace(/\r\n?/g, "\n"));
  }

  /** Drops every document's history, for another workspace. */
  forget(): void {
    this.parked.clear();
    this.path = undefined;
  }

  setProblems(json: string): void {
    const { state } = this.view;
    const diagnostics = (JSON.parse(json) as Problem[]).map(([index, from, to, severity, source, message, fixes]) => ({
      identity: JSON.stringify([index, severity, source, message, fixes]),
      from: Math.min(from, state.doc.length),
      to: Math.min(to, state.doc.length),
      severity,
      source,
      message,
      renderMessage: () => prose(message),
      actions: fixes.map((name) => ({ name: name.replaceAll("`", ""), apply: () => void this.listener("fix", index, name) })),
    }));
    // The editor moves its marks with each edit, and setting the same ones again would lay the page out early.
    const shown = new Set<string>();
    forEachDiagnostic(state, (mark, from, to) => shown.add(`${from} ${to} ${"identity" in mark && mark.identity}`));
    const isShown = shown.size === diagnostics.length && diagnostics.every(({ from, to, identity }) => shown.has(`${from} ${to} ${identity}`));
    if (!isShown) this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  reveal(from: number, to: number): void {
    const { doc } = this.view.state;
    const head = Math.min(from, doc.length);
    // Selecting a whole block would invite typing over it, so only its first line is selected.
    const anchor = Math.min(to, doc.lineAt(head).to);
    this.view.dispatch({
      selection: { anchor, head },
      effects: EditorView.scrollIntoView(head, { y: "center", xMargin: 80 }),
      annotations: fromApp.of(true),
    });
  }

  /** Waits for a closing dialog to hand the focus back first. */
  focus(): void {
    requestAnimationFrame(() => this.view.focus());
  }

  destroy(): void {
    this.view.destroy();
  }

  private newState(path: string, doc: string, readOnly: boolean): EditorState {
    const extensions = [
      assistance(this.listener),
      basics,
      // Reached only when the editor has nothing to undo, as after a reload.
      keymap.of([{ key: "Mod-z", run: () => this.undoInApp() }]),
      highlighting(path),
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({ "aria-label": `Text of ${path}. Press Escape, then Tab, to leave.`, tabindex: "0" }),
      EditorView.updateListener.of((update) => this.reportMove(update)),
    ];
    return EditorState.create({ doc, extensions });
  }

  /** Changes only the part that differs, which keeps folds and the scroll position. */
  private replaceText(text: string): void {
    const { doc, selection } = this.view.state;
    const old = doc.toString();
    if (old === text) return;
    const shorter = Math.min(old.length, text.length);
    let from = 0;
    let tail = 0;
    while (from < shorter && old[from] === text[from]) from++;
    while (tail < shorter - from && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
    const to = old.length - tail;
    const { head } = selection.main;
    this.view.dispatch({
      changes: { from, to, insert: text.slice(from, text.length - tail) },
      selection: head > from && head < to ? { anchor: Math.min(head, text.length) } : undefined,
      annotations: [fromApp.of(true), isolateHistory.of("full"), Transaction.addToHistory.of(!this.awaitsUndo)],
      userEvent: "app",
    });
  }

  private undoInApp(): boolean {
    this.awaitsUndo = true;
    void this.listener("undo", 0, "");
    // The app shows the result before the next task.
    setTimeout(() => (this.awaitsUndo = false));
    return true;
  }

  private reportEdit(edit: Transaction): void {
    if (!edit.docChanged || edit.annotation(fromApp)) return;
    if (edit.isUserEvent("input.paste")) {
      let pasted = "";
      edit.changes.iterChanges((_fromA, _toA, _fromB, _toB, inserted) => (pasted = inserted.toString()));
      void this.listener("paste", 0, pasted);
    }
    let kept = 0;
    // The first line lists the line breaks left alone, as `Kept` in src/web/workspace/line_breaks.rs.
    const runs: number[] = [];
    const [old, doc] = [edit.startState.doc, edit.newDoc];
    edit.changes.iterGaps((before, after, length) => {
      kept += length;
      const first = old.lineAt(before).number;
      runs.push(first - 1, doc.lineAt(after).number - 1, old.lineAt(before + length).number - first);
    });
    const isUndo = edit.isUserEvent("undo") || edit.isUserEvent("redo");
    void this.listener(isUndo ? "revert" : "change", kept, `${runs.join()}\n${doc.toString()}`);
  }

  private reportMove({ transactions, selectionSet, view, state }: ViewUpdate): void {
    if (transactions.some((transaction) => transaction.annotation(fromApp))) return;
    if (selectionSet && view.hasFocus) void this.listener("move", state.selection.main.head, "");
  }
}
