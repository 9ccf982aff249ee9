// One message is a `Start`. The others, which may come before it, are for src/web/protocol.
import init, { Service } from "./heatscope-engine.js";
import { download } from "./download";

/** The page gives the addresses: a worker made from a blob has none of its own to start from. */
export interface Start {
  module: WebAssembly.Module;
  catalog: string;
  jinja: { script: string; module: string };
}

/** The worker's surroundings, as src/web/browser/service.rs sees them. */
class Scope {
  constructor(private readonly start: Start) {}

  reply(bytes: Uint8Array): void {
    postMessage(bytes, { transfer: [bytes.buffer] });
  }

  async loadCatalog(): Promise<string> {
    return (await download(this.start.catalog)).text();
  }

  /** Gives the `render` of src/bin/heatscope-jinja.rs. */
  async loadJinja(): Promise<(job: Uint8Array) => Uint8Array> {
    const { script, module } = this.start.jinja;
    const [renderer, response] = await Promise.all([import(/* @vite-ignore */ script), download(module)]);
    await renderer.default({ module_or_path: await response.arrayBuffer() });
    return renderer.render;
  }
}

let begin: (start: Start) => void;
const service = new Promise<Start>((resolve) => (begin = resolve)).then(async (start) => {
  await init({ module_or_path: start.module });
  return new Service(new Scope(start));
});

// A failure must reach the page as an error event, which a rejected promise does not.
addEventListener("unhandledrejection", (event) => reportError(event.reason));

addEventListener("message", async ({ data }: MessageEvent<Start | Uint8Array>) => {
  if (data instanceof Uint8Array) (await service).handle(data);
  else begin(data);
});
