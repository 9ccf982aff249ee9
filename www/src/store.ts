// IndexedDB. A saved workspace is a head, whose text src/web/workspace/saved.rs owns, and a record for each file.

type Head = [id: string, revision: number, text: string];
type FileRecord = [id: string, path: string, text: string];

function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function completion(transaction: IDBTransaction): Promise<unknown> {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

function filesOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id], [id, []]);
}

export class Store {
  private database?: IDBDatabase;

  private async begin(mode: IDBTransactionMode): Promise<[heads: IDBObjectStore, files: IDBObjectStore]> {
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
    return [transaction.objectStore("heads"), transaction.objectStore("files")];
  }

  async heads(): Promise<Head[]> {
    const [heads] = await this.begin("readonly");
    return result(heads.getAll());
  }

  async load(id: string): Promise<[Head | undefined, FileRecord[]]> {
    const [heads, files] = await this.begin("readonly");
    return Promise.all([result(heads.get(id)), result(files.getAll(filesOf(id)))]);
  }

  /**
   * Writes everything or nothing, and only if the stored revision is `expected` (0 for none).
   * Returns the revision that it found. A file without text is removed.
   */
  async commit(id: string, expected: number, next: number, head: string, changes: [string, string | undefined][]): Promise<number> {
    const [heads, files] = await this.begin("readwrite");
    const found = (await result<Head | undefined>(heads.get(id)))?.[1] ?? 0;
    if (found !== expected) return found;
    try {
      for (const [path, text] of changes) {
        if (text === undefined) files.delete([id, path]);
        else files.put([id, path, text], [id, path]);
      }
      heads.put([id, next, head], id);
    } catch (error) {
      heads.transaction.abort();
      throw error;
    }
    await completion(heads.transaction);
    return found;
  }

  /** Removes a workspace, unless another tab has saved it since `expected`. */
  async remove(id: string, expected: number): Promise<void> {
    const [heads, files] = await this.begin("readwrite");
    if ((await result<Head | undefined>(heads.get(id)))?.[1] !== expected) return;
    heads.delete(id);
    files.delete(filesOf(id));
    await completion(heads.transaction);
  }
}
