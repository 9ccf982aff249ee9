// What the editor tells src/web/components/editor.rs.
import type { Position } from "./answers";

/** A run of line breaks that an edit left alone. */
export interface KeptBreaks {
  oldIndex: number;
  newIndex: number;
  count: number;
}

export type CursorEventKind = "move" | "hover" | "complete" | "definition" | "references" | "rename" | "quick-fix";

export type EditorEvent =
  | { kind: "change"; text: string; keptCharacters: number; keptBreaks: KeptBreaks[]; isUndo: boolean }
  /** Comes just before the change that it makes. */
  | { kind: "paste"; text: string }
  /** The editor has nothing left to undo, or to redo. */
  | { kind: "undo" | "redo" }
  | { kind: "fix"; index: number; title: string }
  | ({ kind: CursorEventKind } & Position);

/** For "hover" and "complete" it gives the answer as JSON, unless the text has changed meanwhile. */
export type EditorListener = (event: EditorEvent) => Promise<string | undefined> | undefined;
