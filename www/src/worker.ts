// The worker. Its first message is a `Start`, and the engine's module follows when it has been downloaded.
import init, { Service, moreImports } from "./heatscope-engine.js";
import { download } from "./download";
import { type Part, Parts } from "./parts";

/** How much of the first message is searched for hints. */
const HINT_BYTES = 1 << 20;

/** Put here by the bundler: the parts of aws-types.bin that are also files. A site has them all; the npm package none. */
declare const AWS_SERVICES: string[];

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
  parts: Part[];
  /** Whether the service worker has every file, so that none is worth leaving for later. */
  isKept: boolean;
  catalog: string;
  awsTypes: string;
  jinja: { script: string; module: string };
}

/** Bytes are for src/web/protocol. */
export type Message = Start | WebAssembly.Module | "fetch the rest" | Uint8Array;

/** The worker's surroundings, as src/web/browser/service.rs sees them. */
class Scope {
  /** Downloads that began before the engine asked for them, by address. */
  readonly #early = new Map<string, Promise<Response | undefined>>();

  constructor(private readonly start: Start) {}

  reply(bytes: Uint8Array): void {
    postMessage(bytes, { transfer: [bytes.buffer] });
  }

  /** Begins on the types that a text seems to use. */
  fetchTypesAhead(text: string): void {
    if (this.start.isKept) return;
    const named = new Set(Array.from(text.matchAll(/Type"?: *["']?AWS::(\w+)::\w+["'\s,]/g), ([, name]) => name));
    const urls = AWS_SERVICES.filter((name) => named.has(name)).map((name) => this.#addressOf(name));
    if (text.includes("heat_template_version")) urls.push(this.start.catalog);
    for (const url of urls) this.#early.set(url, download(url).catch(() => undefined));
  }

  #addressOf(service: string): string {
    return new URL(`aws-types-${service}.bin`, this.start.awsTypes).href;
  }

  async #download(url: string): Promise<Response> {
    const early = this.#early.get(url);
    this.#early.delete(url);
    return (await early) ?? download(url);
  }

  async loadCatalog(): Promise<string> {
    return (await this.#download(this.start.catalog)).text();
  }

  /** One service's types. `from` and `to` say where they stand in the whole file, which is what is kept offline. */
  async loadAwsTypes(name: string, from: number, to: number): Promise<ArrayBuffer> {
    const { awsTypes } = this.start;
    const kept = await keptOffline(awsTypes);
    if (!kept && AWS_SERVICES.includes(name)) return (await this.#download(this.#addressOf(name))).arrayBuffer();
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

let receiveModule: (module: WebAssembly.Module) => void;
const module = new Promise<WebAssembly.Module>((resolve) => (receiveModule = resolve));
let start: Start;
let parts: Parts;
let service: Promise<Service> | undefined;

/** The first message holds the files' texts. What they seem to need is fetched while the engine is still on its way. */
async function startService(firstMessage: Uint8Array): Promise<Service> {
  const scope = new Scope(start);
  const text = new TextDecoder().decode(firstMessage.subarray(0, HINT_BYTES));
  scope.fetchTypesAhead(text);
  const likely = parts.fetchAhead(({ hint }) => start.isKept || (hint !== undefined && new RegExp(hint).test(text)));
  moreImports.parts = parts;
  parts.attach(await init({ module_or_path: await module }));
  await likely;
  return new Service(scope);
}

// A failure must reach the page as an error event, which a rejected promise does not.
addEventListener("unhandledrejection", (event) => reportError(event.reason));

addEventListener("message", async ({ data }: MessageEvent<Message>) => {
  if (data instanceof Uint8Array) {
    // One chain, so that no message reaches an engine that an earlier one left in the middle of a call.
    service = (service ?? startService(data)).then((running) => {
      running.handle(data);
      return running;
    });
  } else if (data instanceof WebAssembly.Module) {
    receiveModule(data);
  } else if (data === "fetch the rest") {
    await service;
    await parts.fetchAhead(({ isRare }) => !isRare);
  } else {
    start = data;
    parts = new Parts(start.parts);
  }
});
