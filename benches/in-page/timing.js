/**
 * The best time of `run` in milliseconds, with its result. It runs for about `budget` ms, which also warms it up.
 * Quick work is timed in batches, because the page's clock is coarse.
 * @template T
 * @param {() => T | Promise<T>} run
 * @param {number} budget
 * @returns {Promise<{ ms: number, result: T }>}
 */
export async function best(run, budget = 400) {
  const started = performance.now();
  let [ms, batch, samples, result] = [Infinity, 1, 0, undefined];
  while (performance.now() - started < (samples < 3 ? 4 * budget : budget)) {
    const start = performance.now();
    for (let turn = 0; turn < batch; turn++) {
      result = run();
      if (result instanceof Promise) result = await result;
    }
    const elapsed = performance.now() - start;
    if (elapsed < 1) batch *= 2;
    else [ms, samples] = [Math.min(ms, elapsed / batch), samples + 1];
  }
  return { ms, result };
}

/**
 * Resolves once the next frame has been painted: a message posted in its animation callback arrives after it.
 * @returns {Promise<void>}
 */
export function painted() {
  const channel = new MessageChannel();
  requestAnimationFrame(() => channel.port2.postMessage(null));
  return new Promise((resolve) => (channel.port1.onmessage = () => resolve()));
}
