// What src/bin/heatscope-web.rs exports.
import type { ExportFormat } from "./api";
import type { Host } from "./host";
import type { ModuleFiles } from "./modules";

export default function init(options: { module_or_path: WebAssembly.Module }): Promise<WebAssembly.Exports>;

/** Added by www/build/modules.mjs: what the module imports beside wasm-bindgen's own functions. */
export const moreImports: Record<string, object>;
/** Added there too. */
export const pageFiles: ModuleFiles;
export const engineFiles: ModuleFiles;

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
