// CodeMirror, as src/web/components/editor.rs sees it.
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
import { type Mark, offsetOf, offsetsOf, positionAt } from "./answers";
import { assistance, element } from "./assist";
import { brackets } from "./brackets";
import type { EditorListener, KeptBreaks } from "./events";
import { highlighting } from "./highlighting";
import { indentation } from "./indentation";
import { pasting } from "./pasting";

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
  pasting,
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
  private readonly parked = new Map<string, { state: EditorState; scroll: StateEffect<unknown> }>();
  private path?: string;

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

  /** Shows a file. Where `text` differs from what was last shown of it, the change can be undone, unless it is an undo. */
  show(path: string, text: string, readOnly: boolean, isUndo: boolean): void {
    if (path !== this.path || readOnly !== this.view.state.readOnly) {
      if (this.path !== undefined) this.parked.set(this.path, { state: this.view.state, scroll: this.view.scrollSnapshot() });
      const parked = this.parked.get(path);
      const resumed = parked?.state.readOnly === readOnly ? parked : undefined;
      this.path = path;
      this.view.setState(resumed?.state ?? this.newState(path, text, readOnly));
      this.view.dispatch({ effects: resumed?.scroll ?? EditorView.scrollIntoView(0, { y: "start" }) });
    }
    this.replaceText(text.replace(/\r\n?/g, "\n"), isUndo);
  }

  /** Drops every document's history, for another workspace. */
  forget(): void {
    this.parked.clear();
    this.path = undefined;
  }

  setMarks(json: string): void {
    const { state } = this.view;
    const diagnostics = (JSON.parse(json) as Mark[]).map((mark) => this.diagnostic(mark));
    // The editor moves its marks with each edit, and setting the same ones again would lay the page out early.
    const shown = new Set<string>();
    forEachDiagnostic(state, (mark, from, to) => shown.add(`${from} ${to} ${"identity" in mark && mark.identity}`));
    const isShown = shown.size === diagnostics.length && diagnostics.every(({ from, to, identity }) => shown.has(`${from} ${to} ${identity}`));
    if (!isShown) this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  /** Selects a part of a line, by default up to its end. */
  reveal(line: number, startCharacter: number, endCharacter = Infinity): void {
    const { doc } = this.view.state;
    const head = offsetOf(doc, { line, character: startCharacter });
    const anchor = offsetOf(doc, { line, character: endCharacter });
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

  private diagnostic({ range, ...mark }: Mark): Diagnostic & { identity: string } {
    const { index, severity, code, hint, fixes } = mark;
    const message = hint ? `${mark.message}\n${hint}` : mark.message;
    return {
      identity: JSON.stringify(mark),
      ...offsetsOf(this.view.state.doc, range),
      severity: severity === "note" ? "info" : severity,
      source: code,
      message,
      renderMessage: () => prose(message),
      actions: fixes.map((title) => ({ name: title.replaceAll("`", ""), apply: () => void this.listener({ kind: "fix", index, title }) })),
    };
  }

  private newState(path: string, doc: string, readOnly: boolean): EditorState {
    const extensions = [
      assistance(this.listener),
      basics,
      // Reached only when the editor has nothing to undo, as after a reload.
      keymap.of([
        { key: "Mod-z", run: () => this.undoInApp("undo"), shift: () => this.undoInApp("redo") },
        { key: "Mod-y", run: () => this.undoInApp("redo") },
      ]),
      highlighting(path),
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({ "aria-label": `Text of ${path}. Press Escape, then Tab, to leave.`, tabindex: "0" }),
      EditorView.updateListener.of((update) => this.reportMove(update)),
    ];
    return EditorState.create({ doc, extensions });
  }

  /** Changes only the part that differs, which keeps folds and the scroll position. */
  private replaceText(text: string, isUndo: boolean): void {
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
      annotations: [fromApp.of(true), isolateHistory.of("full"), Transaction.addToHistory.of(!isUndo)],
      userEvent: "app",
    });
  }

  private undoInApp(kind: "undo" | "redo"): boolean {
    void this.listener({ kind });
    return true;
  }

  private reportEdit(edit: Transaction): void {
    if (!edit.docChanged || edit.annotation(fromApp)) return;
    if (edit.isUserEvent("input.paste")) {
      let pasted = "";
      edit.changes.iterChanges((_fromA, _toA, _fromB, _toB, inserted) => (pasted = inserted.toString()));
      void this.listener({ kind: "paste", text: pasted });
    }
    const old = edit.startState.doc;
    const doc = edit.newDoc;
    let keptCharacters = 0;
    const keptBreaks: KeptBreaks[] = [];
    edit.changes.iterGaps((before, after, length) => {
      keptCharacters += length;
      const oldIndex = positionAt(old, before).line;
      keptBreaks.push({ oldIndex, newIndex: positionAt(doc, after).line, count: positionAt(old, before + length).line - oldIndex });
    });
    const isUndo = edit.isUserEvent("undo") || edit.isUserEvent("redo");
    void this.listener({ kind: "change", text: doc.toString(), keptCharacters, keptBreaks, isUndo });
  }

  private reportMove({ transactions, selectionSet, view, state }: ViewUpdate): void {
    if (transactions.some((transaction) => transaction.annotation(fromApp))) return;
    if (selectionSet && view.hasFocus) void this.listener({ kind: "move", ...positionAt(state.doc, state.selection.main.head) });
  }
}
