// What a paste does besides inserting its text.
import { isolateHistory } from "@codemirror/commands";
import { EditorState, type Extension, type Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

/** A shorter text is in sight as a whole, and is likely to be typed on. */
const SCREENFUL = 20;

function replacesAll(change: Transaction): boolean {
  let kept = "";
  change.changes.iterGaps((from, _, length) => (kept += change.startState.sliceDoc(from, from + Math.min(length, 20))));
  return kept.trim() === "";
}

export const pasting: Extension = [
  // Otherwise typing that follows at once is undone together with the paste.
  EditorState.transactionExtender.of((change) =>
    change.isUserEvent("input.paste") ? { annotations: isolateHistory.of("full") } : null,
  ),
  // A whole new text is read from its top.
  EditorState.transactionFilter.of((change) =>
    change.isUserEvent("input.paste") && change.newDoc.lines > SCREENFUL && replacesAll(change)
      ? [change, { selection: { anchor: 0 }, effects: EditorView.scrollIntoView(0, { y: "start", yMargin: 20 }), sequential: true }]
      : change,
  ),
];
