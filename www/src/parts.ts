// Loads the parts that www/build/wasm/ has cut from a WebAssembly module: ahead of time, or else at their first call.
import { download } from "./download";

/** As www/build/parts.mjs describes it. */
export interface Part {
  name: string;
  url: string;
  /** A regular expression for texts that are likely to need it. */
  hint?: string;
  /** Not fetched with the rest, but only when it is called. */
  isRare?: boolean;
}

/** The caller is in the middle of a function, and cannot wait for a promise. */
function downloadNow(url: string): BufferSource {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  // A page's own thread may only ask for text. In this encoding, each character's low byte is a byte of the file.
  const isPage = typeof document !== "undefined";
  if (isPage) request.overrideMimeType("text/plain; charset=x-user-defined");
  else request.responseType = "arraybuffer";
  request.send();
  // A cache may have kept the server's refusal.
  if (request.status !== 200 && !url.includes("?")) return downloadNow(`${url}?at=${Date.now()}`);
  if (request.status !== 200) throw new Error(`${url} gave ${request.status}`);
  return isPage ? Uint8Array.from(request.responseText, (character) => character.charCodeAt(0)) : request.response;
}

export class Parts {
  /** The running core's exports. */
  #core?: WebAssembly.Exports;
  readonly #fetches = new Map<Part, Promise<void>>();
  readonly #compiled = new Map<Part, WebAssembly.Module>();

  /** `triesAgain` is asked when a part that has been called cannot be had. If it says no, the call throws. */
  constructor(
    private readonly all: Part[],
    private readonly triesAgain: () => boolean = () => false,
  ) {}

  /** What the core's stubs import. */
  readonly load = (index: number, slot: number): number => {
    const part = this.all[index]!;
    const core = this.#core!;
    while (!this.#compiled.has(part)) {
      try {
        this.#compiled.set(part, new WebAssembly.Module(downloadNow(part.url)));
      } catch (cause) {
        if (!this.triesAgain()) throw new Error(`Could not load ${part.url}`, { cause });
      }
    }
    // Starting it puts its functions in the place of their stubs.
    void new WebAssembly.Instance(this.#compiled.get(part)!, { core });
    return slot;
  };

  attach(core: WebAssembly.Exports): void {
    this.#core = core;
  }

  /** Never fails: a part that does not come is tried again the next time, or when it is called. */
  async fetchAhead(isWanted: (part: Part) => boolean): Promise<void> {
    const wanted = this.all.filter((part) => isWanted(part) && !this.#compiled.has(part));
    for (const part of wanted) {
      if (!this.#fetches.has(part)) this.#fetches.set(part, this.#fetch(part));
    }
    await Promise.all(wanted.map((part) => this.#fetches.get(part)!));
  }

  async #fetch(part: Part): Promise<void> {
    try {
      const response = await download(part.url);
      this.#compiled.set(part, await WebAssembly.compile(await response.arrayBuffer()));
    } catch {
      this.#fetches.delete(part);
    }
  }
}
