// What the server (src/lsp/picture.rs), the extension and the webview say to each other.

export interface Position {
  line: number;
  character: number;
}

/** What the user has done. A point is in the scene's coordinates. */
export type Action =
  | { kind: "refresh" | "back" | "everything" }
  | { kind: "cursor"; position: Position }
  | { kind: "view"; view: string }
  | { kind: "leave"; depth: number }
  | { kind: "click" | "open"; x: number; y: number };

export interface Surface {
  pane: { width: number; height: number };
  theme: "Light" | "Dark";
}

export interface Picture {
  svg: string;
  views: { name: string; title: string }[];
  view: string;
  /** The deployment, then each nested stack that has been entered. */
  trail: string[];
  focus: string | null;
  /** Whether everything is drawn; null if there is no summary to switch to. */
  everything: boolean | null;
  isList: boolean;
  warnings: string[];
  /** The text of what was clicked. */
  reveal: { uri: string; range: { start: Position; end: Position } } | null;
}

export interface Deployments {
  names: string[];
  chosen: string | null;
}

export type FromWebview = { action: Action; surface: Surface };
export type ToWebview = { picture: Picture } | { notice: string };
