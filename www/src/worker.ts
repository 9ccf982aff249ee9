// One message is a `Start`. The others, which may come before it, are for src/web/protocol.
import init, { Service } from "./heatscope-engine.js";
import { download } from "./download";

/** Put here by the bundler. A site also has each part of aws-types.bin as a file; the npm package does not. */
declare const HAS_AWS_PARTS: boolean;

/** What the service worker keeps at this address. Some frames may not ask. */
async function keptOffline(url: string): Promise<Response | undefined> {
  try {
    return await caches.match(url, { ignoreVary: true });
  } catch {
    return undefined;
  }
}

/** The page gives the addresses: a worker made from a blob has none of its own to start from. */
export interface Start {
  module: WebAssembly.Module;
  catalog: string;
  awsTypes: string;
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

  /** One service's types. `from` and `to` say where they stand in the whole file, which is what is kept offline. */
  async loadAwsTypes(name: string, from: number, to: number): Promise<ArrayBuffer> {
    const { awsTypes } = this.start;
    const kept = await keptOffline(awsTypes);
    if (!kept && HAS_AWS_PARTS) return (await download(new URL(`aws-types-${name}.bin`, awsTypes))).arrayBuffer();
    const whole = kept ?? (await download(awsTypes));
    return (await whole.arrayBuffer()).slice(from, to);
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
