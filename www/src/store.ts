// IndexedDB. A saved workspace is a head and some records, whose texts src/web/state/saved.rs owns.

// Rows of this shape are in people's browsers.
type HeadRow = [key: string, revision: number, head: string];
type RecordRow = [key: string, path: string, text: string];

interface Stored {
  key: string;
  revision: number;
  head: string;
  /** Texts by path. */
  records?: Map<string, string>;
}

function stored([key, revision, head]: HeadRow): Stored {
  return { key, revision, head };
}

async function revisionOf(heads: IDBObjectStore, key: string): Promise<number> {
  const row = await result<HeadRow | undefined>(heads.get(key));
  return row ? stored(row).revision : 0;
}

export function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export function completion(transaction: IDBTransaction): Promise<unknown> {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

function filesOf(key: string): IDBKeyRange {
  return IDBKeyRange.bound([key], [key, []]);
}

export class Store {
  private database?: IDBDatabase;

  private async begin(mode: IDBTransactionMode): Promise<{ heads: IDBObjectStore; files: IDBObjectStore }> {
    if (!this.database) {
      const request = indexedDB.open("heatscope", 1);
      request.onupgradeneeded = () => ["heads", "files"].forEach((name) => request.result.createObjectStore(name));
      const database = (this.database = await result(request));
      database.onclose = database.onversionchange = () => {
        database.close();
        this.database = undefined;
      };
    }
    const transaction = this.database.transaction(["heads", "files"], mode);
    return { heads: transaction.objectStore("heads"), files: transaction.objectStore("files") };
  }

  async heads(): Promise<Stored[]> {
    const { heads } = await this.begin("readonly");
    // A newer release may have written rows of another shape.
    return (await result<HeadRow[]>(heads.getAll())).filter(Array.isArray).map(stored);
  }

  async load(key: string): Promise<Stored | undefined> {
    const { heads, files } = await this.begin("readonly");
    const [head, rows] = await Promise.all([result<HeadRow | undefined>(heads.get(key)), result<RecordRow[]>(files.getAll(filesOf(key)))]);
    return head && { ...stored(head), records: new Map(rows.map(([, path, text]) => [path, text])) };
  }

  /**
   * Writes everything or nothing, and only if the stored revision is `expected` (0 for none).
   * Returns the revision that it found. A record without text is removed.
   */
  async commit(key: string, expected: number, next: number, head: string, changes: Map<string, string | undefined>): Promise<number> {
    const { heads, files } = await this.begin("readwrite");
    const found = await revisionOf(heads, key);
    if (found !== expected) return found;
    try {
      for (const [path, text] of changes) {
        if (text === undefined) files.delete([key, path]);
        else files.put([key, path, text], [key, path]);
      }
      heads.put([key, next, head], key);
    } catch (error) {
      heads.transaction.abort();
      throw error;
    }
    await completion(heads.transaction);
    return found;
  }

  /** Removes a workspace, unless another tab has saved it since `expected`. */
  async remove(key: string, expected: number): Promise<void> {
    const { heads, files } = await this.begin("readwrite");
    if ((await revisionOf(heads, key)) !== expected) return;
    heads.delete(key);
    files.delete(filesOf(key));
    await completion(heads.transaction);
  }
}
