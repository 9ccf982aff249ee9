// The first message is the compiled module; every later one is for src/web/engine.
import init, { Service } from "./heatscope-web.js";

/** The worker's surroundings, as src/web/browser/service.rs sees them. */
const scope = {
  reply(bytes: Uint8Array): void {
    postMessage(bytes, { transfer: [bytes.buffer] });
  },
};

let service: Promise<Service> | undefined;

addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | Uint8Array>) => {
  if (data instanceof Uint8Array) {
    // A failure must reach the page as an error event, which a rejected promise does not.
    service?.then((ready) => ready.handle(data)).catch(reportError);
  } else {
    service = init({ module_or_path: data }).then(() => new Service(scope));
  }
});
