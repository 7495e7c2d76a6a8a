import { Activity } from "./activity.js";
import { connect, describeKick } from "./connection.js";
import { listen } from "./hearing.js";
import { coordinates } from "./lookup.js";
import { Voice } from "./voice.js";

/** One player's stay in the game, from `join` until it leaves or loses the connection. */
export class Player {
  /** @type {import("mineflayer").Bot | undefined} */
  #bot;
  #settings;
  #absence = "";
  activity = new Activity(() => this.#halt());
  voice = new Voice(() => this.bot);
  /** @type {(speech: import("./hearing.js").Speech) => void} */
  onSpokenTo = () => {};

  /** @param {import("./settings.js").Settings} settings */
  constructor(settings) {
    this.#settings = settings;
  }

  get bot() {
    if (!this.#bot) throw new Error(`Not in the game. Call join first. ${this.#absence}`.trim());
    return this.#bot;
  }

  /** @param {AbortSignal} cancelled */
  async join(cancelled) {
    if (this.#bot) return `Already in the game as ${this.#bot.username}.`;
    return this.activity.run("joining", cancelled, async ({ signal }) => {
      const bot = await connect(this.#settings, signal);
      this.#bot = bot;
      /** @param {string} why */
      const lost = (why) => {
        if (this.#bot === bot) this.leave(why);
      };
      bot.once("kicked", (reason) => lost(describeKick(reason)));
      bot.once("end", () => lost("the server closed the connection."));
      bot.on("death", () => void this.activity.stop("Died, and respawned."));
      listen(bot, (speech) => this.onSpokenTo(speech));
      return `Joined as ${bot.username} at ${coordinates(bot.entity.position)}.`;
    });
  }

  /** @param {string} [why] Given when leaving was not asked for. */
  leave(why) {
    const bot = this.#bot;
    this.#absence = why ? `Disconnected: ${why}` : "";
    this.activity.stop(this.#absence || "Left the game.");
    this.#bot = undefined;
    bot?.quit();
    return bot ? "Left the game." : "Was not in the game.";
  }

  #halt() {
    const bot = this.#bot;
    if (!bot) return;
    bot.pathfinder.setGoal(null);
    bot.stopDigging();
    bot.clearControlStates();
    if (bot.usingHeldItem) bot.deactivateItem();
    if (bot.currentWindow) bot.closeWindow(bot.currentWindow);
  }
}
