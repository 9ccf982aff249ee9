// Files that the user picks or drops.

export interface Picked {
  /** From the folder that was chosen. */
  path: string;
  file: File;
}

export function pickFiles(folder: boolean): Promise<Picked[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, webkitdirectory: folder });
  return new Promise((resolve) => {
    input.oncancel = () => resolve([]);
    input.onchange = () => resolve([...input.files!].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
    input.click();
  });
}

export async function droppedFiles(transfer: DataTransfer, wanted: (path: string) => boolean): Promise<Picked[]> {
  const picked: Picked[] = [];
  const pending: FileSystemEntry[] = [];
  // The items can be read only until the drop event returns.
  for (const item of transfer.items) {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) pending.push(entry);
    else if (file) picked.push({ path: file.name, file });
  }
  for (const entry of pending) {
    const path = entry.fullPath.slice(1);
    if (!wanted(path)) continue;
    if (entry.isFile) {
      picked.push({ path, file: await new Promise<File>((ok, fail) => (entry as FileSystemFileEntry).file(ok, fail)) });
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((ok, fail) => reader.readEntries(ok, fail));
      if (batch.length === 0) break;
      pending.push(...batch);
    }
  }
  return picked;
}
