import type { Config, Surroundings } from "./config";
import init, { Mounted, moreImports, pageFiles } from "./heatscope-web.js";
import { loadEditor } from "./late-editor";
import { Host } from "./host";
import { compile, engineModule, isKeptOffline } from "./modules";
import { Parts } from "./parts";

const STIRRINGS = ["pointermove", "pointerdown", "keydown", "dragenter"];

/** Where apps have been mounted. They share one module, so they also stop together. */
const mounts: WeakRef<Element>[] = [];
const parts = new Parts(pageFiles.parts, askToTryAgain);
let starting: Promise<void> | undefined;

/** The app is in the middle of a call, which only a blocking question can hold open. */
function askToTryAgain(): boolean {
  if (confirm("heatscope could not download a part of itself. Check the connection, then press OK to try again.")) return true;
  const textContent = "heatscope has stopped, because a part of it could not be downloaded. Copy any unsaved text, then reload the page.";
  for (const mount of mounts.splice(0)) {
    mount.deref()?.append(Object.assign(document.createElement("div"), { className: "heatscope-stopped", role: "alert", textContent }));
  }
  return false;
}

async function start(): Promise<void> {
  moreImports.parts = parts;
  parts.attach(await init({ module_or_path: await compile(pageFiles) }));
}

/** Whoever follows an address or a link has come for the picture, which should not share the network with the editor. */
const isPictureFirst = ({ src, link }: Config): boolean => Boolean(src ?? link) && !isKeptOffline();

/** Resolves once such an app can be mounted. The engine is fetched alongside. */
export async function compiled(config: Config): Promise<void> {
  const { editable, panel, persistent, link } = config;
  starting ??= start();
  void engineModule();
  const shown = [editable && "editor", panel && "panel", persistent && "page", link && "link"];
  const fetched = parts.fetchAhead(({ name }) => isKeptOffline() || shown.includes(name));
  await Promise.all([starting, fetched, editable && !isPictureFirst(config) && loadEditor()]);
}

/** Starts an app in `element`. It ends when its handle is freed or collected. */
export function mount(element: Element, config: Config, surroundings: Surroundings): Mounted {
  mounts.push(new WeakRef(element));
  // Someone who uses the app should not wait for its other parts, nor depend on the network for them.
  const stirred = new Promise((resolve) => {
    const target = config.persistent ? document : element;
    for (const name of STIRRINGS) target.addEventListener(name, resolve, { capture: true, once: true });
  });
  Promise.all([stirred, engineModule()]).then(
    () => parts.fetchAhead(({ isRare }) => !isRare),
    () => {},
  );
  return new Mounted(element, new Host(surroundings, stirred), JSON.stringify(config));
}
