/**
 * The words of an error, without its stack.
 * @param {unknown} error
 * @returns {string}
 */
export function explain(error) {
  // A host with several addresses fails with one error for each, and no message of its own.
  if (error instanceof AggregateError) return explain(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/**
 * Settles as `work` does, or as soon as `signal` aborts: mineflayer's promises take no signal.
 * @template T
 * @param {Promise<T>} work
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export function abortable(work, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
