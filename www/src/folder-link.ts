// The app's way to a folder on disk. folder.ts does the work, and is fetched only once there is such a folder.
import type { Picked } from "./files";
import type { Follower, Listener, Rules } from "./folder";

const load = (): Promise<typeof import("./folder")> => import("./folder");

export class FolderLink {
  readonly isPossible = "showDirectoryPicker" in globalThis;
  private follower?: Follower;
  private turn = 0;

  /** Nothing if the user cancels. */
  async pick(wanted: Rules["wanted"], mostFiles: number): Promise<{ key: number; files: Promise<Picked[]> } | undefined> {
    try {
      const root = await showDirectoryPicker({ id: "templates" });
      const { keep, list } = await load();
      return { key: await keep(root), files: list(root, wanted, mostFiles) };
    } catch (error) {
      if ((error as Error).name === "AbortError") return undefined;
      throw error;
    }
  }

  follow(key: number, wanted: Rules["wanted"], mostFiles: number, mostBytes: number, listener: Listener): void {
    this.stop();
    const { turn } = this;
    load().then(
      ({ Follower }) => turn === this.turn && (this.follower = new Follower(key, { wanted, mostFiles, mostBytes }, listener)),
      () => turn === this.turn && listener({ kind: "failed", reason: "the code for it could not be fetched. Reload the page" }),
    );
  }

  stop(): void {
    this.turn++;
    this.follower?.stop();
    this.follower = undefined;
  }

  resume(): void {
    this.follower?.resume();
  }

  write(path: string, text: string | undefined, expected: string | undefined): void {
    this.follower?.write({ path, text, expected });
  }
}
