import { chatLines } from "./chat-lines.js";
import { pause } from "./waiting.js";

const MAX_LINES = 5;
// A server forgives one line a second, and kicks a player who gets ten lines ahead.
const LINE_MS = 1100;
const BURST_MS = MAX_LINES * LINE_MS;
const MAX_WAIT_MS = 10_000;

/** Speaks in the public chat, slowly enough not to be kicked for spam. */
export class Voice {
  #bot;
  #forgivenAt = 0;

  /** @param {() => Pick<import("mineflayer").Bot, "chat" | "supportFeature">} bot */
  constructor(bot) {
    this.#bot = bot;
  }

  /**
   * @param {string} text
   * @param {AbortSignal} cancelled
   */
  async say(text, cancelled) {
    const all = chatLines(text, this.#bot().supportFeature("lessCharsInChat") ? 100 : 256);
    const lines = all.slice(0, MAX_LINES);
    const now = performance.now();
    const forgivenAt = Math.max(this.#forgivenAt, now) + lines.length * LINE_MS;
    const wait = forgivenAt - now - BURST_MS;
    if (wait > MAX_WAIT_MS) throw new Error("Too much chat at once. Nothing was said.");
    this.#forgivenAt = forgivenAt;
    if (wait > 0) await pause(wait, cancelled);

    for (const line of lines) this.#bot().chat(line);
    return all.length > MAX_LINES ? `Said only the first ${MAX_LINES} lines.` : "Said.";
  }
}
