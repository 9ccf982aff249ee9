// The browser, as src/web/browser/host.rs sees it.
import type { Signal, Surroundings } from "./config";
import { blobOf, copy } from "./deliver";
import type { EditorListener } from "./events";
import { Fetcher } from "./fetcher";
import { droppedFiles, pickFiles } from "./files";
import { FolderLink } from "./folder-link";
import { engineFiles } from "./heatscope-web.js";
import { LateEditor } from "./late-editor";
import { engineModule, isKeptOffline } from "./modules";
import { Store } from "./store";
import type { Message } from "./worker";

const workerScript = new URL("worker.js", import.meta.url);
// A worker's script must share the page's origin, but may import from another.
const workerAddress =
  workerScript.origin === location.origin
    ? workerScript.href
    : URL.createObjectURL(new Blob([`import ${JSON.stringify(workerScript.href)}`], { type: "text/javascript" }));

export class Host {
  readonly store = new Store();
  readonly folder = new FolderLink();
  readonly pickFiles = pickFiles;
  readonly droppedFiles = droppedFiles;
  readonly copy = copy;

  /** `stirred` resolves once the user has turned to the app. */
  constructor(
    private readonly surroundings: Surroundings,
    private readonly stirred: Promise<unknown>,
  ) {}

  get home(): string | undefined {
    return this.surroundings.home;
  }

  /** Later, because the listener may call back into an app that is still rendering. */
  emit(json: string): void {
    queueMicrotask(() => this.surroundings.listen(JSON.parse(json) as Signal));
  }

  spawnWorker(): Worker {
    const worker = new Worker(workerAddress, { type: "module", name: "heatscope" });
    const post = (message: Message): void => worker.postMessage(message);
    post({
      parts: engineFiles.parts,
      isKept: isKeptOffline(),
      catalog: new URL("resource-types.json", import.meta.url).href,
      awsTypes: new URL("aws-types.bin", import.meta.url).href,
      jinja: {
        script: new URL("heatscope-jinja.js", import.meta.url).href,
        module: new URL("heatscope-jinja_bg.wasm", import.meta.url).href,
      },
    });
    engineModule().then(post, () => worker.dispatchEvent(new Event("error")));
    void this.stirred.then(() => post("fetch the rest"));
    return worker;
  }

  createEditor(parent: HTMLElement, listener: EditorListener): LateEditor {
    return new LateEditor(parent, listener);
  }

  createFetcher(): Fetcher {
    return new Fetcher();
  }

  showFetching(progress: string, fetcher: Fetcher): void {
    this.surroundings.listen({ name: "fetching", progress, cancel: () => fetcher.cancel() });
  }

  download(name: string, type: string, bytes: BlobPart): void {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([bytes], { type }));
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  async save(name: string, type: string, text: Promise<string>): Promise<void> {
    this.download(name, type, await blobOf(type, text));
  }

  /** A small setting, kept for this tab alone or for all of them. Throws where storage is blocked. */
  recall(key: string, thisTab: boolean): string | null {
    return (thisTab ? sessionStorage : localStorage).getItem(`heatscope.${key}`);
  }

  remember(key: string, value: string, thisTab: boolean): void {
    (thisTab ? sessionStorage : localStorage).setItem(`heatscope.${key}`, value);
  }
}
