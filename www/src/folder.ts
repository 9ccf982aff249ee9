// Watches a linked folder and writes to it, one thing at a time. src/web/state/folder.rs decides what that means.
import { type Directory, type Write, textOf, walk, write } from "./disk";
import type { Picked } from "./files";
import { completion, result } from "./store";

export interface Rules {
  wanted(path: string): boolean;
  mostFiles: number;
  /** Of one file. */
  mostBytes: number;
}

/** Texts by path. A file that is gone has none. */
type Texts = Map<string, string | undefined>;

export type FolderEvent =
  | { kind: "report"; written: Texts; changed: Texts; isWhole: boolean }
  | { kind: "locked" }
  /** Reading failed, or a write did. */
  | { kind: "failed" | "unwritten"; reason: string };

export type Listener = (event: FolderEvent) => void;

/** Editors save by deleting and renaming, which should be seen as one change. */
const SETTLE_MS = 60;
/** The pause between two looks at every file: without an observer, and with one, which misses changes on network drives. */
const POLL_MS = 250;
const OBSERVED_POLL_MS = 5000;

async function handles(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  const request = indexedDB.open("heatscope-folders", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("handles", { keyPath: "key" });
  const database = await result(request);
  const store = database.transaction("handles", mode).objectStore("handles");
  database.close();
  return store;
}

/** Also serves where the browser's storage is blocked. */
const picked = new Map<number, Directory>();

/** Returns the folder's key, which is the same each time that it is picked. */
export async function keep(root: Directory): Promise<number> {
  let key = crypto.getRandomValues(new Uint32Array(1))[0]! || 1;
  try {
    for (const row of await result<{ key: number; root: Directory }[]>((await handles("readonly")).getAll())) {
      if (await row.root.isSameEntry(root).catch(() => false)) key = row.key;
    }
    const store = await handles("readwrite");
    store.put({ key, root });
    await completion(store.transaction);
  } catch {
    // The link then lasts until the page is closed, and says so afterwards.
  }
  picked.set(key, root);
  return key;
}

async function kept(key: number): Promise<Directory> {
  const root = picked.get(key) ?? (await result<{ root: Directory } | undefined>((await handles("readonly")).get(key)))?.root;
  if (!root) throw new Error("This browser no longer knows the folder");
  return root;
}

export async function list(root: Directory, wanted: Rules["wanted"], mostFiles: number): Promise<Picked[]> {
  const found = [...(await walk(root, "", wanted, mostFiles))];
  return found.flatMap(([path, file]) => (file ? [{ path: `${root.name.replace(/[\\/:]/g, "") || "folder"}/${path}`, file }] : []));
}

function reasonOf(error: unknown): string {
  const { name, message } = error as Error;
  return name === "NotFoundError" ? "it has been moved or deleted" : message.replace(/\.$/, "");
}

export class Follower {
  private root?: Directory;
  private observer?: FileSystemObserver;
  /** The size and time of each file as last reported. Without it, the next report is whole. */
  private stamps?: Map<string, string>;
  /** Where to look next. The empty path is the whole folder. */
  private readonly due = new Set<string>();
  private writes: Write[] = [];
  private work: Promise<void> = Promise.resolve();
  private isLookDue = false;
  private polling?: ReturnType<typeof setTimeout>;
  private readonly ended = new AbortController();

  constructor(
    private readonly key: number,
    private readonly rules: Rules,
    private readonly listener: Listener,
  ) {
    addEventListener("focus", () => this.lookSoon(""), { signal: this.ended.signal });
    this.lookSoon("");
  }

  stop(): void {
    this.ended.abort();
    this.observer?.disconnect();
  }

  /** Only a click or a key may lead here, as to `write`: the browser may have to ask the user. */
  resume(): void {
    void Promise.allSettled([this.root?.requestPermission({ mode: "read" })]).then(() => this.lookSoon(""));
  }

  write(wanted: Write): void {
    if (this.writes.push(wanted) > 1) return;
    const asking = this.root?.requestPermission({ mode: "readwrite" }).catch(() => "denied");
    this.queue(async () => this.writeAll((await asking) === "granted"));
  }

  private tell(event: FolderEvent): void {
    if (!this.ended.signal.aborted) this.listener(event);
  }

  private queue(job: () => Promise<void>): void {
    this.work = this.work.then(job).catch(reportError);
  }

  private lookSoon(path: string): void {
    if (this.ended.signal.aborted || !this.rules.wanted(path)) return;
    this.due.add(path);
    if (!this.isLookDue) setTimeout(() => this.queue(() => this.look()), SETTLE_MS);
    this.isLookDue = true;
  }

  private async observe(root: Directory): Promise<void> {
    if (this.observer || !("FileSystemObserver" in globalThis) || this.ended.signal.aborted) return;
    this.observer = new FileSystemObserver((records) => {
      for (const { type, relativePathComponents, relativePathMovedFrom } of records) {
        if (type === "errored") this.stopObserving();
        this.lookSoon(type === "errored" || type === "unknown" ? "" : relativePathComponents.join("/"));
        if (relativePathMovedFrom) this.lookSoon(relativePathMovedFrom.join("/"));
      }
    });
    await this.observer.observe(root, { recursive: true }).catch(() => this.stopObserving());
  }

  private stopObserving(): void {
    this.observer?.disconnect();
    this.observer = undefined;
  }

  private async look(): Promise<void> {
    const starts = this.due.has("") || !this.stamps ? [""] : [...this.due];
    this.due.clear();
    this.isLookDue = false;
    const began = performance.now();
    try {
      const root = (this.root ??= await kept(this.key));
      if ((await root.queryPermission({ mode: "read" })) !== "granted") return this.interrupt({ kind: "locked" });
      if (!this.stamps) await this.observe(root);
      await this.report(root, starts);
    } catch (error) {
      this.interrupt({ kind: "failed", reason: reasonOf(error) });
    } finally {
      if (starts[0] === "" || !this.observer) {
        const pause = this.observer || !this.stamps || document.hidden ? Math.max(OBSERVED_POLL_MS, 10 * (performance.now() - began)) : POLL_MS;
        clearTimeout(this.polling);
        this.polling = setTimeout(() => this.lookSoon(""), pause);
      }
    }
  }

  private interrupt(event: FolderEvent): void {
    this.stamps = undefined;
    this.stopObserving();
    this.tell(event);
  }

  private async report(root: Directory, starts: string[]): Promise<void> {
    const { wanted, mostFiles, mostBytes } = this.rules;
    const isWhole = !this.stamps;
    const stamps = (this.stamps ??= new Map<string, string>());
    const found = new Map((await Promise.all(starts.map((start) => walk(root, start, wanted, mostFiles)))).flatMap((files) => [...files]));
    const changed: Texts = new Map();
    for (const path of stamps.keys()) {
      if (found.has(path) || !starts.some((start) => !start || path === start || path.startsWith(`${start}/`))) continue;
      stamps.delete(path);
      changed.set(path, undefined);
    }
    const read = async ([path, file]: [string, File | null]): Promise<void> => {
      const stamp = `${file?.size} ${file?.lastModified}`;
      if (!file || stamps.get(path) === stamp) return;
      try {
        changed.set(path, file.size > mostBytes ? undefined : await textOf(file));
        stamps.set(path, stamp);
      } catch {
        // It is being written, and the next look finds it.
      }
    };
    await Promise.all([...found].map(read));
    if (isWhole || changed.size > 0) this.tell({ kind: "report", written: new Map(), changed, isWhole });
  }

  private async writeAll(isAllowed: boolean): Promise<void> {
    const written: Texts = new Map();
    const failures = new Set<string>();
    // The list may grow meanwhile, by writes that were asked for before the page heard of the earlier ones.
    for (const { path, text, expected } of isAllowed ? this.writes : []) {
      try {
        if (await write(this.root!, { path, text, expected: written.has(path) ? written.get(path) : expected })) written.set(path, text);
        else failures.add(`\`${path}\` has changed on disk`);
      } catch (error) {
        failures.add(`\`${path}\`: ${reasonOf(error)}`);
      }
      this.stamps?.set(path, "");
      this.lookSoon(path);
    }
    this.writes = [];
    if (isAllowed) this.tell({ kind: "report", written, changed: new Map(), isWhole: false });
    else failures.add("the browser has no permission to write to the folder");
    if (failures.size > 0) this.tell({ kind: "unwritten", reason: [...failures].slice(0, 3).join("; ") });
  }
}
