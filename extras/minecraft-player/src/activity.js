import { abortable, explain } from "./errors.js";

/**
 * @typedef {object} Task
 * @property {AbortSignal} signal
 * @property {string} progress What was done so far, told to the caller if the task fails.
 */

const DEADLINE_MS = 20_000;

/** Lets the body do one thing at a time, and never for longer than the deadline. */
export class Activity {
  /** @type {{ name: string, controller?: AbortController } | undefined} */
  #current;
  #halt;
  #deadlineMs;

  /** @param {() => void} halt Releases the controls. */
  constructor(halt, deadlineMs = DEADLINE_MS) {
    this.#halt = halt;
    this.#deadlineMs = deadlineMs;
  }

  get name() {
    return this.#current?.name;
  }

  /**
   * @param {string} name
   * @param {AbortSignal} cancelled Aborts when the caller no longer wants the result.
   * @param {(task: Task) => Promise<string>} work
   */
  async run(name, cancelled, work) {
    cancelled.throwIfAborted();
    const controller = new AbortController();
    const current = { name, controller };
    this.#begin(current);
    const task = { signal: controller.signal, progress: "" };
    const cancel = () => controller.abort(new Error("Cancelled."));
    cancelled.addEventListener("abort", cancel);
    const timer = setTimeout(
      () => controller.abort(new Error(`Ran out of time while ${name}.`)),
      this.#deadlineMs,
    );
    try {
      return await abortable(work(task), task.signal);
    } catch (error) {
      throw new Error(`${explain(error)} ${task.progress}`.trim());
    } finally {
      clearTimeout(timer);
      cancelled.removeEventListener("abort", cancel);
      // After a stop, the controls may already belong to the next action.
      if (this.#current === current) this.stop();
    }
  }

  /**
   * Notes an action without an end, which gives way to the next one.
   * @param {string} name
   */
  background(name) {
    this.#begin({ name });
  }

  /** Returns the name of what was stopped, if anything. */
  stop(why = "Stopped before the end.") {
    const stopped = this.#current;
    if (!stopped) return undefined;
    this.#current = undefined;
    stopped.controller?.abort(new Error(why));
    this.#halt();
    return stopped.name;
  }

  /** @param {{ name: string, controller?: AbortController }} next */
  #begin(next) {
    if (this.#current?.controller) {
      throw new Error(`Still busy ${this.#current.name}. Wait, or call stop.`);
    }
    this.stop();
    this.#current = next;
  }
}
