// The first message is a `Start`; every later one is for src/web/engine.
import init, { Service } from "./heatscope-web.js";

/** The page gives the addresses: a worker made from a blob has none of its own to start from. */
export interface Start {
  module: WebAssembly.Module;
  catalog: string;
  jinja: { script: string; module: string };
}

async function download(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave ${response.status}`);
  return response;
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

let service: Promise<Service> | undefined;

// A failure must reach the page as an error event, which a rejected promise does not.
addEventListener("unhandledrejection", (event) => reportError(event.reason));

addEventListener("message", async ({ data }: MessageEvent<Start | Uint8Array>) => {
  if (data instanceof Uint8Array) (await service)?.handle(data);
  else service = init({ module_or_path: data.module }).then(() => new Service(new Scope(data)));
});
