import type { Config, Surroundings } from "./config";
import init, { Mounted } from "./heatscope-web.js";
import { Host } from "./host";
import { compile, engineModule } from "./modules";

let starting: Promise<unknown> | undefined;

/** Resolves once apps can be mounted. The engine is fetched alongside. */
export function compiled(): Promise<unknown> {
  starting ??= compile(new URL("heatscope-web_bg.wasm", import.meta.url)).then((module) => init({ module_or_path: module }));
  void engineModule();
  return starting;
}

/** Starts an app in `element`. It ends when its handle is freed or collected. */
export function mount(element: Element, config: Config, surroundings: Surroundings): Mounted {
  return new Mounted(element, new Host(surroundings), JSON.stringify(config));
}
