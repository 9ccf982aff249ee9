// What src/service answers to the editor, and the way between its positions and CodeMirror's offsets.
import type { Text } from "@codemirror/state";

/** From 0, along the line in UTF-16 units. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Mark {
  index: number;
  range: Range;
  severity: "error" | "warning" | "note";
  code: string;
  message: string;
  hint: string | null;
  fixes: string[];
}

export interface Hover {
  range: Range;
  title: string;
  subtitle: string;
  description: string | null;
  reference: string | null;
  facts: { label: string; value: string }[];
}

export interface Completion {
  label: string;
  detail: string;
  insert: string;
  closer: string;
  is_likely: boolean;
  is_needed: boolean;
}

export interface Completions {
  range: Range;
  items: Completion[];
}

export function positionAt(doc: Text, offset: number): Position {
  const line = doc.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

/** A position past the end of its line, or of the text, stands for that end. */
export function offsetOf(doc: Text, { line, character }: Position): number {
  if (line >= doc.lines) return doc.length;
  const { from, to } = doc.line(line + 1);
  return Math.min(from + character, to);
}

export function offsetsOf(doc: Text, { start, end }: Range): { from: number; to: number } {
  return { from: offsetOf(doc, start), to: offsetOf(doc, end) };
}
