// What src/bin/heatscope-engine.rs exports.

export default function init(options: { module_or_path: WebAssembly.Module }): Promise<WebAssembly.Exports>;

/** Added by www/build/modules.mjs: what the module imports beside wasm-bindgen's own functions. */
export const moreImports: Record<string, object>;

export class Service {
  constructor(scope: object);
  handle(message: Uint8Array): void;
}
