import type { Config, Surroundings } from "./config";
import init, { Mounted } from "./heatscope-web.js";
import { Host } from "./host";
import { compile, engineModule } from "./modules";

let starting: Promise<unknown> | undefined;

/** Resolves once apps can be mounted. The engine is fetched alongside, unless the app may do without it at first. */
export function compiled(withEngine = true): Promise<unknown> {
  starting ??= compile(new URL("heatscope-web_bg.wasm", import.meta.url)).then((module) => init({ module_or_path: module }));
  if (withEngine) void engineModule();
  return starting;
}

/** Starts an app in `element`. It ends when its handle is freed or collected. */
export function mount(element: Element, config: Config, surroundings: Surroundings): Mounted {
  return new Mounted(element, new Host(surroundings), JSON.stringify(config));
}
