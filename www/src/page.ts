import type { View } from "./api";
import { type Config, type Signal, valuesIn } from "./config";
import { keepOffline } from "./offline";
import { compiled, mount } from "./runtime";

const splash = document.querySelector(".heatscope-splash")!;
const progress = splash.querySelector("[data-progress]")!;
const cancel = Object.assign(document.createElement("button"), { textContent: "Cancel" });
const element = document.createElement("div");
element.className = "heatscope-mount";
document.body.append(element);

const hasLink = (): boolean => location.hash.startsWith("#share=");

/** What the address asks to open. */
function source(): Config {
  if (hasLink()) return { link: location.hash };
  const query = new URLSearchParams(location.search);
  const url = query.get("url");
  if (!url) return {};
  const absolute = (address: string): string => URL.parse(address, location.href)?.href ?? address;
  return {
    src: absolute(url),
    environment_urls: query.getAll("environment").map(absolute),
    deployment: query.get("deployment") ?? undefined,
    values: valuesIn(query),
    view: (query.get("view") ?? undefined) as View | undefined,
    focus: query.get("focus") ?? undefined,
  };
}

function listen(signal: Signal): void {
  if (signal.name === "fetching") {
    progress.textContent = signal.progress;
    cancel.onclick = signal.cancel;
    if (!cancel.isConnected) progress.after(cancel);
  }
  if (signal.name !== "mounted") return;
  splash.remove();
  // It is a saved workspace now, and a reload should keep its edits.
  if (signal.opened) history.replaceState(null, "", location.pathname);
  keepOffline();
}

function fail(error: unknown): void {
  progress.role = "alert";
  progress.textContent =
    typeof WebAssembly === "undefined"
      ? "heatscope needs WebAssembly, which this browser lacks or has turned off."
      : `heatscope could not start: ${error}`;
}

// A link pasted into this tab's address bar changes only the fragment.
addEventListener("hashchange", () => hasLink() && location.reload());

const config: Config = { ...source(), persistent: true, editable: true, panel: true };

/** Held for the life of the page. */
export const app = compiled(config)
  .then(() => mount(element, config, { home: new URL(".", location.href).href, listen }))
  .catch(fail);
