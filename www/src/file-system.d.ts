// The parts of the File System Access API that TypeScript's own library lacks.

interface FileSystemHandle {
  queryPermission(options: { mode: "read" | "readwrite" }): Promise<PermissionState>;
  requestPermission(options: { mode: "read" | "readwrite" }): Promise<PermissionState>;
}

interface FileSystemDirectoryHandle {
  values(): AsyncIterable<FileSystemDirectoryHandle | FileSystemFileHandle>;
}

interface FileSystemChangeRecord {
  type: "appeared" | "disappeared" | "modified" | "moved" | "unknown" | "errored";
  relativePathComponents: string[];
  relativePathMovedFrom: string[] | null;
}

declare class FileSystemObserver {
  constructor(listener: (records: FileSystemChangeRecord[]) => void);
  observe(handle: FileSystemHandle, options: { recursive: boolean }): Promise<void>;
  disconnect(): void;
}

declare function showDirectoryPicker(options: { id: string }): Promise<FileSystemDirectoryHandle>;
