import { Vec3 } from "vec3";
import { abortable } from "../errors.js";
import { carried, coordinates } from "../lookup.js";
import { goals, walk } from "./move.js";

/** @import { Bot } from "mineflayer" */

// The floor comes first: it is the support that suits most blocks.
export const SIDES = [
  new Vec3(0, -1, 0),
  new Vec3(1, 0, 0),
  new Vec3(-1, 0, 0),
  new Vec3(0, 0, 1),
  new Vec3(0, 0, -1),
  new Vec3(0, 1, 0),
];
const REPLACEABLE = /^((cave_)?air|water|(short_|tall_)?grass|fern|snow)$/;

/**
 * @param {Bot} bot
 * @param {import("../activity.js").Task} task
 * @param {{ block: string, x: number, y: number, z: number }} wanted
 */
export async function place(bot, { signal }, { block, x, y, z }) {
  const { name } = carried(bot, block);
  if (!bot.registry.blocksByName[name]) throw new Error(`${name} is not a block.`);
  const target = new Vec3(x, y, z).floored();
  const where = coordinates(target);
  const present = bot.blockAt(target);
  if (!present) throw new Error(`${where} is out of sight. Go closer first.`);
  if (!REPLACEABLE.test(present.name)) throw new Error(`${where} already holds ${present.name}.`);
  const support = SIDES.map((side) => bot.blockAt(target.plus(side))).find(
    (neighbour) => neighbour?.boundingBox === "block",
  );
  if (!support) throw new Error(`There is no block next to ${where} to place it against.`);

  // Within reach, but far enough for the body not to be in the way.
  const beside = new goals.GoalCompositeAll([
    new goals.GoalNear(target.x, target.y, target.z, 3),
    new goals.GoalInvert(new goals.GoalNearXZ(target.x, target.z, 1.5)),
  ]);
  if (!(await walk(bot, beside, signal))) throw new Error(`Found no way to reach ${where}.`);
  await abortable(bot.equip(carried(bot, name), "hand"), signal);
  // Without sneaking, a click on a chest or a table opens it.
  bot.setControlState("sneak", true);
  await bot.placeBlock(support, target.minus(support.position)).catch(() => {
    throw new Error(`The server did not let ${name} be placed at ${where}.`);
  });
  return `Placed ${name} at ${where}.`;
}
