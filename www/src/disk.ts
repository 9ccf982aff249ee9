// Reading and writing inside a folder, through the File System Access API.

export type Directory = FileSystemDirectoryHandle;

/** Text to write, or none to delete the file. It is done only if the disk holds `expected`. */
export interface Write {
  path: string;
  text: string | undefined;
  expected: string | undefined;
}

/** Keeps a byte order mark, and throws on what is not UTF-8. */
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Nothing if it is not text. */
export async function textOf(file: File): Promise<string | undefined> {
  const bytes = await file.arrayBuffer();
  try {
    return decoder.decode(bytes);
  } catch {
    return undefined;
  }
}

/** For `catch`: gives nothing for what is not there. */
function ifAbsent(error: Error): undefined {
  if (error.name !== "NotFoundError" && error.name !== "TypeMismatchError") throw error;
  return undefined;
}

async function placeOf(root: Directory, path: string, create: boolean): Promise<{ parent: Directory; name: string }> {
  const folders = path.split("/");
  const name = folders.pop()!;
  let parent = root;
  for (const folder of folders) parent = await parent.getDirectoryHandle(folder, { create });
  return { parent, name };
}

async function entryAt(root: Directory, path: string): Promise<Directory | FileSystemFileHandle | undefined> {
  if (!path) return root;
  const place = await placeOf(root, path, false).catch(ifAbsent);
  const file = await place?.parent.getFileHandle(place.name).catch(ifAbsent);
  return file ?? place?.parent.getDirectoryHandle(place.name).catch(ifAbsent);
}

/** The files at or under `start`, by path. One that is there but cannot be opened has `null`. */
export async function walk(root: Directory, start: string, wanted: (path: string) => boolean, mostFiles: number): Promise<Map<string, File | null>> {
  const found = new Map<string, File | null>();
  let count = 0;
  async function visit(entry: Directory | FileSystemFileHandle, path: string): Promise<void> {
    // Chromium's own copy of a file that it is writing.
    if (!wanted(path) || path.endsWith(".crswap")) return;
    if (entry.kind === "file") {
      if (++count > mostFiles) throw new Error(`There are more than ${mostFiles} files, the most that a workspace takes`);
      const file = await entry.getFile().catch(ifAbsent).catch(() => null);
      if (file !== undefined) found.set(path, file);
      return;
    }
    const children = [];
    for await (const child of entry.values()) children.push(child);
    await Promise.all(children.map((child) => visit(child, path ? `${path}/${child.name}` : child.name).catch(ifAbsent)));
  }
  const entry = await entryAt(root, start);
  // A root that has gone is a failure, not a folder whose files were all deleted.
  if (entry) await (start ? visit(entry, start).catch(ifAbsent) : visit(entry, start));
  else await root.values()[Symbol.asyncIterator]().next();
  return found;
}

/** Returns false, having done nothing, if the disk holds something else than what is expected. */
export async function write(root: Directory, { path, text, expected }: Write): Promise<boolean> {
  const entry = await entryAt(root, path);
  const held = entry?.kind === "file" ? await textOf(await entry.getFile()) : undefined;
  if (entry && held === undefined) throw new Error("something that is not a text file has that name");
  if (held === text) return true;
  if (held !== expected) return false;
  const { parent, name } = await placeOf(root, path, true);
  if (text === undefined) {
    await parent.removeEntry(name);
    return true;
  }
  let stream;
  try {
    // The browser writes to a copy, which takes the file's place only on `close`.
    stream = await (await parent.getFileHandle(name, { create: true })).createWritable();
    await stream.write(text);
    await stream.close();
  } catch (error) {
    await stream?.abort().catch(() => {});
    if (!entry) await parent.removeEntry(name).catch(() => {});
    throw error;
  }
  return true;
}
