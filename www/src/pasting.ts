// What a paste does besides inserting its text.
import { isolateHistory } from "@codemirror/commands";
import { EditorState, type Extension, type Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

function replacesAll(change: Transaction): boolean {
  let kept = "";
  change.changes.iterGaps((from, _, length) => (kept += change.startState.sliceDoc(from, from + Math.min(length, 20))));
  return kept.trim() === "";
}

export const pasting: Extension = EditorState.transactionExtender.of((change) => {
  if (!change.isUserEvent("input.paste")) return null;
  return {
    // Otherwise typing that follows at once is undone together with the paste.
    annotations: isolateHistory.of("full"),
    // A whole new text is read from its top. The cursor stays at its end.
    effects: replacesAll(change) ? EditorView.scrollIntoView(0, { y: "start", yMargin: 20 }) : [],
  };
});
