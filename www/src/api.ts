// The types that users of <heat-scope> see.

export type View = "dependencies" | "parameters" | "conditions" | "architecture" | "stacks";
export type Theme = "system" | "light" | "dark";
export type Kind = "resource" | "parameter" | "condition" | "output";
export type ExportFormat = "svg" | "dot" | "mermaid" | "drawio" | "json";

/** Any JSON. A part known only after deployment is an object with a `$unknown` key. */
export type Value = null | boolean | number | string | Value[] | { [key: string]: Value };

export interface Selection {
  kind: Kind;
  /** In a nested stack, a path such as `web/0/server`. */
  name: string;
}

export interface Summary {
  resources: number;
  errors: number;
  warnings: number;
}

export interface StackReport {
  parameters: Record<string, { value: Value }>;
  /** `null` if it cannot be decided yet. */
  conditions: Record<string, boolean | null>;
  resources: Record<string, ResourceReport>;
  outputs: Record<string, { value: Value }>;
}

export interface ResourceReport {
  type: string;
  enabled: boolean | null;
  depends_on: string[];
  implicit_depends_on: string[];
  inactive_depends_on: string[];
  reads: string[];
  properties: Value;
  stack?: StackReport;
}

export interface Problem {
  severity: "error" | "warning" | "note";
  code: string;
  message: string;
  file: string;
  line: number;
  column: number;
}

/** What `heatscope report` prints. Hidden values are masked. */
export interface Report extends StackReport {
  diagnostics: Problem[];
}

/** They bubble, also out of shadow roots. */
export interface HeatScopeEvents {
  /** The template has been read. */
  "heatscope-ready": CustomEvent<Summary>;
  /** The text or a value has changed; `report()` gives the result. */
  "heatscope-change": CustomEvent<null>;
  "heatscope-select": CustomEvent<Selection | null>;
  /** The template could not be opened. */
  "heatscope-error": CustomEvent<{ message: string }>;
}
