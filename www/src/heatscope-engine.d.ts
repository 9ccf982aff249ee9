// What src/bin/heatscope-engine.rs exports.

export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;

export class Service {
  constructor(scope: object);
  handle(message: Uint8Array): void;
}
