import type { Config, Surroundings } from "./config";
import init, { Mounted } from "./heatscope-web.js";
import { Host } from "./host";

let compiling: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("heatscope-web_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave ${response.status}`);
  // Not every static server knows the type, and streaming compilation insists on it.
  const typed = new Response(response.body, { headers: { "Content-Type": "application/wasm" } });
  const module = await WebAssembly.compileStreaming(typed);
  await init({ module_or_path: module });
  return module;
}

/** All apps on a page, and their workers, share one compiled module. */
export function compiled(): Promise<WebAssembly.Module> {
  return (compiling ??= compile());
}

/** Starts an app in `element`. It ends when its handle is freed or collected. */
export function mount(module: WebAssembly.Module, element: Element, config: Config, surroundings: Surroundings): Mounted {
  return new Mounted(element, new Host(module, surroundings), JSON.stringify(config));
}
