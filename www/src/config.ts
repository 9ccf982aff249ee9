import type { Kind, Summary, Theme, View } from "./api";

/** Mirrors `Config` in src/web/config.rs. */
export interface Config {
  files?: Record<string, string>;
  root?: string;
  environments?: string[];
  link?: string;
  src?: string;
  environment_urls?: string[];
  deployment?: string;
  values?: Record<string, string>;
  view?: View;
  focus?: string;
  theme?: Theme;
  editable?: boolean;
  panel?: boolean;
  persistent?: boolean;
}

/** What an app tells whoever mounted it. */
export type Signal =
  /** While it fetches the configured address, before it is mounted. */
  | { name: "fetching"; progress: string; cancel(): void }
  /** `opened` if it opened the configured link or address. */
  | { name: "mounted"; opened: boolean }
  | { name: "failed"; message: string }
  | ({ name: "summary" } & Summary)
  | { name: "select"; kind: Kind; path: string }
  | { name: "deselect" | "change" };

export interface Surroundings {
  /** The address of the full editor, ending in a slash. */
  home?: string;
  listen(signal: Signal): void;
}

/** The values that an address gives as `parameter=NAME=VALUE`. */
export function valuesIn(query: URLSearchParams): Record<string, string> {
  const pairs = query.getAll("parameter").map((pair) => pair.split("="));
  return Object.fromEntries(pairs.map(([name, ...value]) => [name, value.join("=")]));
}
