// What src/bin/heatscope-web.rs exports.
import type { Host } from "./host";

export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;

export class Mounted {
  /** `config` is a `Config` as JSON. */
  constructor(element: Element, host: Host, config: string);
  /** Takes the app off the page and ends its worker. */
  free(): void;
}

export class Service {
  constructor(scope: object);
  handle(message: Uint8Array): void;
}
