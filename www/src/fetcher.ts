// Fetches files that the user has asked for, without cookies or a referrer. Rejections are clauses that say why.

const SILENCE_SECONDS = 15;

/** One job of fetching, which may be many files. */
export class Fetcher {
  /** Why fetches have been broken off, if any have. */
  interruption?: string;
  isCancelled = false;
  #controller = new AbortController();
  #running = 0;
  #timer?: ReturnType<typeof setTimeout>;

  async fetch(url: string, mostBytes: number): Promise<ArrayBuffer> {
    const { signal } = this.#controller;
    this.#running++;
    this.#restartTimer();
    try {
      return await this.#download(url, mostBytes, signal);
    } catch (reason) {
      throw signal.aborted ? signal.reason : reason;
    } finally {
      this.#running--;
      this.#restartTimer();
    }
  }

  cancel(): void {
    this.isCancelled = true;
    this.#interrupt("the download was cancelled");
  }

  async #download(url: string, mostBytes: number, signal: AbortSignal): Promise<ArrayBuffer> {
    const response = await fetch(url, { credentials: "omit", referrerPolicy: "no-referrer", signal }).catch(() => {
      throw "the server cannot be reached, or does not let other sites read it (CORS). Download the file and add it instead";
    });
    if (!response.ok) throw `the server answered ${response.status}`;
    let bytes = 0;
    const limited = new TransformStream<Uint8Array>({
      transform: (chunk, stream) => {
        this.#restartTimer();
        if ((bytes += chunk.length) > mostBytes) stream.error();
        else stream.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(limited)).arrayBuffer().catch(() => {
      throw bytes > mostBytes ? `it is larger than ${mostBytes >> 20} MB` : "the download was cut short";
    });
  }

  /** One timer serves all files, because a browser makes most of them queue. */
  #restartTimer(): void {
    clearTimeout(this.#timer);
    if (this.#running === 0) return;
    this.#timer = setTimeout(() => {
      this.#interrupt(`the server sent nothing for ${SILENCE_SECONDS} seconds`);
      this.#controller = new AbortController();
    }, SILENCE_SECONDS * 1000);
  }

  #interrupt(reason: string): void {
    this.interruption = reason;
    this.#controller.abort(reason);
  }
}
