// Closes a bracket or a quote that opens a value. Whoever types the closing one too, on any line, gets just what they typed.
import { insertNewlineAndIndent } from "@codemirror/commands";
import { syntaxTree } from "@codemirror/language";
import { type EditorState, type Extension, MapMode, Prec, StateEffect, StateField } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

const CLOSERS = new Map([
  ["{", "}"],
  ["[", "]"],
  ['"', '"'],
  ["'", "'"],
]);
/** What a value or a key can follow on its line: nothing, a dash, a colon, a tag, an opening bracket or a comma. */
const BEFORE_VALUE = /(?:^|^[\s-]*- |: |":|!\S+ |[[{,])\s*$/;
const AFTER_VALUE = /^\s*(?:$|[\]},])/;
const PROSE = new Set(["BlockLiteral", "BlockLiteralContent", "Comment", "Literal", "QuotedLiteral"]);

/** Two characters around the cursor, of which the editor wrote the second. */
interface Pair {
  opener: number;
  closer: number;
  /** A suggestion was taken between them. */
  isCompleted: boolean;
}

/** Tells of a pair that the same transaction writes. */
export const addPair = StateEffect.define<Pair>();

/** The innermost is last. */
const pairs = StateField.define<Pair[]>({
  create: () => [],
  update(before, transaction) {
    const { head } = transaction.newSelection.main;
    const kept: Pair[] = [];
    for (const pair of before) {
      const opener = transaction.changes.mapPos(pair.opener, 1, MapMode.TrackAfter);
      const closer = transaction.changes.mapPos(pair.closer, 1, MapMode.TrackAfter);
      if (opener === null || closer === null || head <= opener || head > closer) continue;
      kept.push({ opener, closer, isCompleted: pair.isCompleted || transaction.isUserEvent("input.complete") });
    }
    for (const effect of transaction.effects) if (effect.is(addPair)) kept.push(effect.value);
    return kept;
  },
});

function startsValue(state: EditorState, position: number): boolean {
  const line = state.doc.lineAt(position);
  const before = state.sliceDoc(line.from, position);
  if (!BEFORE_VALUE.test(before) || !AFTER_VALUE.test(state.sliceDoc(position, line.to))) return false;
  // Blanks at the end of a line belong to no node.
  const last = line.from + before.trimEnd().length;
  return !PROSE.has(syntaxTree(state).resolveInner(last, -1).name);
}

function type(view: EditorView, from: number, to: number, text: string): boolean {
  const { state } = view;
  if (view.compositionStarted || state.readOnly || from !== to || from !== state.selection.main.head) return false;
  const typed = { selection: { anchor: from + 1 }, userEvent: "input.type", scrollIntoView: true };
  const pair = state.field(pairs).at(-1);
  if (pair && state.sliceDoc(from, pair.closer + 1).trimStart() === text) {
    view.dispatch({ changes: { from, to: pair.closer + 1, insert: text }, ...typed });
    return true;
  }
  const closer = CLOSERS.get(text);
  if (!closer || !startsValue(state, from)) return false;
  const effects = addPair.of({ opener: from, closer: from + 1, isCompleted: false });
  view.dispatch({ changes: { from, insert: text + closer }, effects, ...typed });
  return true;
}

function deleteEmptyPair(view: EditorView): boolean {
  const pair = view.state.field(pairs).at(-1);
  if (!pair || pair.closer !== pair.opener + 1 || !view.state.selection.main.empty) return false;
  view.dispatch({ changes: { from: pair.opener, to: pair.closer + 1 }, userEvent: "delete.backward" });
  return true;
}

/** Enter at the end of a call that was made from suggestions starts the new line after its brackets. */
function finishCall(view: EditorView): boolean {
  const { state } = view;
  const { head, empty } = state.selection.main;
  const line = state.doc.lineAt(head);
  const closers = state.field(pairs).filter((pair) => pair.isCompleted && pair.opener >= line.from && pair.closer < line.to);
  const endsValue = /[\w\]}"']/.test(state.sliceDoc(head - 1, head));
  if (!empty || !endsValue || closers.length === 0 || head + closers.length !== line.to) return false;
  view.dispatch({ selection: { anchor: line.to } });
  return insertNewlineAndIndent(view);
}

export const brackets: Extension = [
  pairs,
  EditorView.inputHandler.of(type),
  Prec.high(
    keymap.of([
      { key: "Backspace", run: deleteEmptyPair },
      { key: "Enter", run: finishCall },
    ]),
  ),
];
