// What src/bin/heatscope-web.rs exports.
import type { ExportFormat } from "./api";
import type { Host } from "./host";

export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;

export class Mounted {
  /** `config` is a `Config` as JSON. */
  constructor(element: Element, host: Host, config: string);
  /** Applies the one setting of `config` that has this name. */
  reconfigure(name: string, config: string): void;
  select(kind: string, path: string): void;
  produce(name: ExportFormat): Promise<string>;
  produce(name: "link"): Promise<string | null>;
  /** Takes the app off the page and ends its worker. */
  free(): void;
}
