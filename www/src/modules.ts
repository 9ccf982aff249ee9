// The WebAssembly modules. Each is downloaded and compiled once, for all the apps on a page and their workers.
import { XzReadableStream } from "xz-decompress";
import { download } from "./download";
import { engineFiles } from "./heatscope-web.js";
import type { Part } from "./parts";

/** A module, as www/build/modules.mjs leaves it. A debug build's is whole, and not packed. */
export interface ModuleFiles {
  core: string;
  isPacked: boolean;
  parts: Part[];
}

/** Compiles the core as it arrives. Cores are unpacked one at a time, in the order of these calls. */
export async function compile({ core, isPacked }: ModuleFiles): Promise<WebAssembly.Module> {
  const { readable, writable } = new TransformStream<Uint8Array>();
  const body = isPacked ? new XzReadableStream(readable) : readable;
  const downloading = download(core).then((response) => response.body!.pipeTo(writable));
  downloading.catch((error: unknown) => writable.abort(error).catch(() => {}));
  const compiling = WebAssembly.compileStreaming(new Response(body, { headers: { "Content-Type": "application/wasm" } }));
  // The download's own error says more.
  const [, module] = await Promise.all([downloading, compiling]);
  return module;
}

let engine: Promise<WebAssembly.Module> | undefined;

/** A download that fails is tried again the next time. */
export function engineModule(): Promise<WebAssembly.Module> {
  if (!engine) {
    engine = compile(engineFiles);
    engine.catch(() => (engine = undefined));
  }
  return engine;
}

/** By a name of its own, or a bundler would look for the service worker among the npm package's files. */
const ownAddress = import.meta.url;

/** Whether a service worker answers for the build's files. Some frames may not ask. */
export function isKeptOffline(): boolean {
  try {
    return navigator.serviceWorker.controller?.scriptURL === new URL("../service-worker.js", ownAddress).href;
  } catch {
    return false;
  }
}
