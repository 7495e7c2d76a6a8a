import mineflayer from "mineflayer";
import pathfinding from "mineflayer-pathfinder";
import { abortable, explain } from "./errors.js";
import { waitUntil } from "./waiting.js";

/** @import { Bot } from "mineflayer" */

/**
 * Resolves with a bot that stands in the world, ready to walk.
 * @param {import("./settings.js").Settings} settings
 * @param {AbortSignal} signal
 * @param {(instructions: string) => void} [showSignIn] Without it, a missing sign-in is an error.
 * @returns {Promise<Bot>}
 */
export async function connect(settings, signal, showSignIn) {
  const failure = new AbortController();
  /** @param {string} why */
  const fail = (why) => failure.abort(new Error(`Could not join: ${why}`));
  const attempt = AbortSignal.any([signal, failure.signal]);

  const bot = mineflayer.createBot({
    ...settings,
    viewDistance: "short",
    logErrors: false,
    onMsaCode: ({ message }) => {
      if (showSignIn) showSignIn(message);
      else fail("the Microsoft account is not signed in. The owner must run `npm run sign-in`.");
    },
  });
  bot.on("error", (error) => {
    console.error(`Minecraft: ${explain(error)}`);
    fail(describeError(error));
  });
  bot.once("kicked", (reason) => fail(describeKick(reason)));
  bot.once("end", () => fail("the server closed the connection."));
  bot.loadPlugin(pathfinding.pathfinder);

  try {
    await abortable(new Promise((resolve) => bot.once("spawn", () => resolve(null))), attempt);
    // waitForChunksToLoad never ends on a server with a short view distance.
    await waitUntil(() => bot.blockAt(bot.entity.position) !== null, 5000, attempt);
    await abortable(bot.waitForTicks(10), attempt);
  } catch (error) {
    bot.end();
    // A name lookup or a sign-in under way may still open the socket.
    /** @type {NodeJS.EventEmitter} */ (bot).once("connect", () => bot._client.socket.destroy());
    throw error;
  }
  bot.pathfinder.setMovements(carefulMovements(bot));
  return bot;
}

/**
 * By default the pathfinder tunnels and builds its way, even through someone's house.
 * @param {Bot} bot
 */
function carefulMovements(bot) {
  const movements = new pathfinding.Movements(bot);
  movements.canDig = false;
  movements.allow1by1towers = false;
  movements.scafoldingBlocks = [];
  return movements;
}

/** @param {Error} error */
function describeError(error) {
  const words = explain(error);
  if (words.includes("ECONNREFUSED")) return "the server is not running, or its port is wrong.";
  if (words.includes("ENOTFOUND")) return "the server's host name is unknown.";
  return words;
}

/** @param {unknown} reason Text, JSON or NBT, depending on the version and the login stage. */
export function describeKick(reason) {
  const raw = typeof reason === "string" ? reason : JSON.stringify(reason);
  const words = /"(?:text|translate)":(?:\{"type":"string","value":)?"([^"]+)"/.exec(raw)?.[1];
  return `kicked by the server (${(words ?? raw).slice(0, 200)}).`;
}
