// Where a new line starts. The parser's own rule leaves it in the first column after a key that has no value yet.
import { indentService } from "@codemirror/language";

export const indentation = indentService.of((context, position) => {
  const { from } = context.lineAt(position, 1);
  // Only for Enter: lines that exist keep the indentation that gives them their meaning.
  if (context.simulatedBreak !== position || from !== position) return undefined;
  const before = context.lineAt(position, -1).text;
  const [start = ""] = /^ *(- +)*/.exec(before) ?? [];
  if (/^\s*#/.test(before)) return before.search(/\S/);
  if (/[[{]\s*$/.test(before)) return undefined;
  if (/:(\s+[!&]\S+)?(\s+[|>][\d+-]*)?\s*(\s#.*)?$/.test(before)) return start.length + context.unit;
  return /:\s/.test(before) ? start.length : /^ */.exec(before)?.[0].length;
});
