import { coordinates, listed, mobs, otherPlayers, stock } from "../lookup.js";

/** @import { Bot } from "mineflayer" */

const BLOCK_RADIUS = 8;
const MAX_LISTED = 15;

/**
 * @param {Bot} bot
 * @param {string | undefined} doing
 */
export function lookAround(bot, doing) {
  const players = otherPlayers(bot).map(({ username, entity }) =>
    entity ? `${username} at ${coordinates(entity.position)}` : `${username} (out of sight)`,
  );
  const creatures = mobs(bot).map((mob) => `${mob.name} at ${coordinates(mob.position)}`);
  return [
    `Position: ${coordinates(bot.entity.position)} (${bot.game.dimension}, ${bot.game.gameMode})`,
    `Time: ${bot.time.isDay ? "day" : "night"}${bot.isRaining ? ", raining" : ""}`,
    `Health: ${Math.ceil(bot.health)}/20, food: ${bot.food}/20`,
    `Doing: ${doing ?? "nothing"}`,
    `Players: ${shortList(players)}`,
    `Mobs: ${shortList(creatures)}`,
    `Nearest blocks: ${shortList(nearestBlocks(bot))}`,
  ].join("\n");
}

/** @param {Bot} bot */
export function inventory(bot) {
  return `Holding: ${bot.heldItem?.name ?? "nothing"}\nCarrying: ${listed(stock(bot))}`;
}

/**
 * The nearest block of each kind.
 * @param {Bot} bot
 */
function nearestBlocks(bot) {
  const here = bot.entity.position.floored();
  const span = Array.from({ length: 2 * BLOCK_RADIUS + 1 }, (_, i) => i - BLOCK_RADIUS);
  const positions = span
    .flatMap((x) => span.flatMap((y) => span.map((z) => here.offset(x, y, z))))
    .sort((a, b) => a.distanceSquared(here) - b.distanceSquared(here));
  /** @type {Map<string, string>} */
  const nearest = new Map();
  for (const position of positions) {
    const name = bot.blockAt(position, false)?.name;
    if (name && !/^(\w+_)?air$/.test(name) && !nearest.has(name)) {
      nearest.set(name, `${name} at ${coordinates(position)}`);
    }
  }
  return [...nearest.values()];
}

/** @param {string[]} entries */
function shortList(entries) {
  const more = entries.length > MAX_LISTED ? ` and ${entries.length - MAX_LISTED} more` : "";
  return (entries.slice(0, MAX_LISTED).join(", ") || "none") + more;
}
