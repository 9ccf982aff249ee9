// Indents the line after a key that has no value yet, which the parser's own rule leaves at the key's level or less.
import { indentService, syntaxTree } from "@codemirror/language";

/** Captures what stands before the key. A tag, an anchor, `|` or `>`, and a comment may follow the colon. */
const OPEN_KEY = /^( *(?:- +)*)(?:"[^"]*"|'[^']*'|[^\s#[{"'](?:(?!:\s| #).)*):(?:\s+[!&]\S+)?(?:\s+[|>][\d+-]*)?(?:\s+#.*|\s*)$/;

export const indentation = indentService.of(({ state, simulatedBreak, unit }, position) => {
  // Only for Enter: lines that exist keep the indentation that gives them their meaning.
  if (simulatedBreak !== position || syntaxTree(state).resolveInner(position, -1).name === "BlockLiteralContent") return undefined;
  const before = OPEN_KEY.exec(state.sliceDoc(state.doc.lineAt(position).from, position))?.[1];
  return before === undefined ? undefined : before.length + unit;
});
