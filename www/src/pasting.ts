// What a paste does besides inserting its text.
import { isolateHistory } from "@codemirror/commands";
import { EditorState, type Extension, type Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

function replacesAll(change: Transaction): boolean {
  let kept = "";
  change.changes.iterGaps((from, _, length) => (kept += change.startState.sliceDoc(from, from + Math.min(length, 20))));
  return kept.trim() === "";
}

const pastes = EditorState.transactionExtender.of((change) => {
  if (!change.isUserEvent("input.paste")) return null;
  return {
    // Otherwise typing that follows at once is undone together with the paste.
    annotations: isolateHistory.of("full"),
    // A whole new text is read from its top. The cursor stays at its end.
    effects: replacesAll(change) ? EditorView.scrollIntoView(0, { y: "start", yMargin: 20 }) : [],
  };
});

/**
 * Dictation and text expanders insert several lines as if they were typed. Left to Chromium, that can also join two
 * other lines of a long text, far from the cursor.
 */
const typedLines = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data?.includes("\n") || view.state.readOnly) return false;
    view.dispatch(view.state.replaceSelection(data), { scrollIntoView: true, userEvent: "input.type" });
    return true;
  },
});

export const pasting: Extension = [pastes, typedLines];
