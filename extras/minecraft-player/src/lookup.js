/** @import { Bot } from "mineflayer" */

export const SIGHT = 32;

/** @param {import("vec3").Vec3} position */
export function coordinates(position) {
  const { x, y, z } = position.floored();
  return `${x} ${y} ${z}`;
}

/**
 * Finds a block or an item by its name, however the model spelled it.
 * @template {{ name: string }} T
 * @param {Record<string, T>} table
 * @param {string} kind
 * @param {string} name
 */
export function named(table, kind, name) {
  const id = toId(name);
  const found = Object.hasOwn(table, id) ? table[id] : undefined;
  if (found) return found;
  const similar = Object.keys(table).filter((other) => other.includes(id));
  const hint = similar.length > 0 ? ` Similar names: ${similar.slice(0, 8).join(", ")}.` : "";
  throw new Error(`Unknown ${kind} "${name}".${hint}`);
}

/** @param {string} name */
export function toId(name) {
  return name
    .toLowerCase()
    .replace(/^minecraft:/, "")
    .replaceAll(" ", "_");
}

/**
 * @param {Bot} bot
 * @param {string} name
 */
export function carried(bot, name) {
  const kind = named(bot.registry.itemsByName, "item", name);
  const item = bot.inventory.items().find(({ type }) => type === kind.id);
  if (!item) throw new Error(`There is no ${kind.name} in the inventory.`);
  return item;
}

/** @param {Bot} bot */
export function otherPlayers(bot) {
  return Object.values(bot.players).filter(({ username }) => username !== bot.username);
}

/**
 * @param {Bot} bot
 * @param {string} name
 */
export function visiblePlayer(bot, name) {
  const player = otherPlayers(bot).find(
    ({ username }) => username.toLowerCase() === name.toLowerCase(),
  );
  if (!player) throw new Error(`No other player named ${name} is online.`);
  if (!player.entity) throw new Error(`${player.username} is out of sight. Ask for coordinates.`);
  return player;
}

/**
 * The creatures in sight, nearest first, without the players.
 * @param {Bot} bot
 */
export function mobs(bot) {
  const kinds = ["mob", "hostile", "animal", "passive", "ambient", "water_creature"];
  /** @param {Bot["entity"]} entity */
  const distance = (entity) => entity.position.distanceTo(bot.entity.position);
  return Object.values(bot.entities)
    .filter((entity) => kinds.includes(entity.type) && distance(entity) <= SIGHT)
    .sort((a, b) => distance(a) - distance(b));
}

/**
 * The inventory's totals by item name.
 * @param {Bot} bot
 */
export function stock(bot) {
  /** @type {Map<string, number>} */
  const totals = new Map();
  for (const { name, count } of bot.inventory.items()) {
    totals.set(name, (totals.get(name) ?? 0) + count);
  }
  return totals;
}

/** @param {Iterable<[string, number]>} totals */
export function listed(totals) {
  return Array.from(totals, ([name, count]) => `${count} ${name}`).join(", ") || "nothing";
}
