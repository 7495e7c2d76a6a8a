import { abortable } from "../errors.js";
import { listed, named, SIGHT } from "../lookup.js";
import { goals, walk } from "./move.js";

/** @import { Bot } from "mineflayer" */

/**
 * @param {Bot} bot
 * @param {import("../activity.js").Task} task
 * @param {{ item: string, count: number }} wanted
 */
export async function craft(bot, task, { item, count }) {
  const { id, name } = named(bot.registry.itemsByName, "item", item);
  let made = 0;
  // One batch at a time, so that a stop takes effect between two.
  while (made < count) {
    const [recipe] = [...bot.recipesFor(id, null, 1, null), ...bot.recipesFor(id, null, 1, true)];
    if (!recipe) throw new Error(whyNot(bot, id, name));
    const table = recipe.requiresTable ? await reachTable(bot, task.signal) : undefined;
    await abortable(bot.craft(recipe, 1, table), task.signal);
    made += recipe.result.count;
    task.progress = `Crafted ${made} ${name}.`;
  }
  return task.progress;
}

/**
 * @param {Bot} bot
 * @param {AbortSignal} signal
 */
async function reachTable(bot, signal) {
  const matching = named(bot.registry.blocksByName, "block", "crafting_table").id;
  const table = bot.findBlock({ matching, maxDistance: SIGHT });
  if (!table) throw new Error(`This needs a crafting_table placed within ${SIGHT} blocks.`);
  const { x, y, z } = table.position;
  if (!(await walk(bot, new goals.GoalNear(x, y, z, 3), signal))) {
    throw new Error("Found no way to the crafting table.");
  }
  return table;
}

/**
 * @param {Bot} bot
 * @param {number} id
 * @param {string} name
 */
function whyNot(bot, id, name) {
  const [recipe] = bot.recipesAll(id, null, true);
  if (!recipe) return `${name} cannot be crafted.`;
  const needs = new Map(
    recipe.delta
      .filter(({ count }) => count < 0)
      .map((part) => [bot.registry.items[part.id]?.name ?? "unknown", -part.count]),
  );
  return `Missing ingredients for ${name}. One recipe takes ${listed(needs)}.`;
}
