// The WebAssembly modules. Each is downloaded and compiled once, for all the apps on a page and their workers.
import { download } from "./download";

export async function compile(url: URL): Promise<WebAssembly.Module> {
  const { body } = await download(url);
  // Not every static server knows the type, and streaming compilation insists on it.
  return WebAssembly.compileStreaming(new Response(body, { headers: { "Content-Type": "application/wasm" } }));
}

let engine: Promise<WebAssembly.Module> | undefined;

/** A download that fails is tried again the next time. */
export function engineModule(): Promise<WebAssembly.Module> {
  if (!engine) {
    engine = compile(new URL("heatscope-engine_bg.wasm", import.meta.url));
    engine.catch(() => (engine = undefined));
  }
  return engine;
}
