import { abortable } from "../errors.js";
import { carried } from "../lookup.js";

// Eaten only when asked for by name: they poison, teleport or are precious.
const NOT_A_SNACK =
  /^(rotten_flesh|spider_eye|poisonous_potato|pufferfish|chicken|chorus_fruit|suspicious_stew|.*golden_apple)$/;

/**
 * @param {import("mineflayer").Bot} bot
 * @param {import("../activity.js").Task} task
 * @param {{ item?: string }} wanted
 */
export async function eat(bot, { signal }, { item }) {
  /** @param {{ name: string }} food */
  const points = ({ name }) => bot.registry.foodsByName[name]?.foodPoints ?? 0;
  const [best] = bot.inventory
    .items()
    .filter((food) => points(food) > 0 && !NOT_A_SNACK.test(food.name))
    .sort((a, b) => points(b) - points(a));
  const food = item ? carried(bot, item) : best;
  if (!food) throw new Error("There is no ordinary food in the inventory.");
  if (points(food) === 0) throw new Error(`${food.name} is not food.`);
  if (bot.food >= 20 && !food.name.endsWith("golden_apple")) throw new Error("Not hungry.");

  await abortable(bot.equip(food, "hand"), signal);
  await bot.consume().catch(() => {
    throw new Error(`The server did not let ${food.name} be eaten.`);
  });
  return `Ate ${food.name}.`;
}
