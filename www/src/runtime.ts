import init, { Mounted } from "./heatscope-web.js";
import { Host } from "./host";

/** Mirrors `Config` in src/web/config.rs. */
export interface Config {
  files?: Record<string, string>;
  root?: string;
  environments?: string[];
  values?: Record<string, string>;
  view?: "dependencies" | "parameters" | "conditions";
  theme?: "system" | "light" | "dark";
  editable?: boolean;
  persistent?: boolean;
}

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("heatscope-web_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave ${response.status}`);
  // Not every static server knows the type, and streaming compilation insists on it.
  const typed = new Response(response.body, { headers: { "Content-Type": "application/wasm" } });
  const module = await WebAssembly.compileStreaming(typed);
  await init({ module_or_path: module });
  return module;
}

/** Starts an app in `element`. All apps on a page, and their workers, share one compiled module. */
export async function mount(element: Element, config: Config): Promise<Mounted> {
  const module = await (compiled ??= compile());
  return new Mounted(element, new Host(module), JSON.stringify(config));
}
