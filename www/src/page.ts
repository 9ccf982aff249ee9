import { mount } from "./runtime";

const splash = document.querySelector(".heatscope-splash")!;
const element = document.createElement("div");
element.className = "heatscope-mount";
document.body.append(element);

/** Held for the life of the page: the app ends when its handle is collected. */
export const app = mount(element, { persistent: true });
app.then(
  () => splash.remove(),
  (error: unknown) => {
    splash.querySelector("[data-progress]")!.textContent =
      typeof WebAssembly === "undefined"
        ? "heatscope needs WebAssembly, which this browser lacks or has turned off."
        : `heatscope could not start: ${error}`;
  },
);
