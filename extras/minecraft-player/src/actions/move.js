import pathfinding from "mineflayer-pathfinder";
import { abortable } from "../errors.js";
import { coordinates, visiblePlayer } from "../lookup.js";

/** @import { Bot } from "mineflayer" */
/** @import { Activity, Task } from "../activity.js" */

export const { goals } = pathfinding;

/**
 * Tells whether the goal was reached.
 * @param {Bot} bot
 * @param {import("mineflayer-pathfinder").goals.Goal} goal
 * @param {AbortSignal} signal
 */
export async function walk(bot, goal, signal) {
  signal.throwIfAborted();
  let arrived = false;
  const arrive = () => {
    arrived = true;
  };
  bot.once("goal_reached", arrive);
  // goto's own outcome misleads: it also resolves when there is no first step to take.
  await abortable(bot.pathfinder.goto(goal), signal).catch(() => {});
  bot.off("goal_reached", arrive);
  signal.throwIfAborted();
  bot.pathfinder.setGoal(null);
  // isEnd reads only the coordinates of a step. On a slab or a path, the feet are in the block.
  const feet = bot.entity.position.floored();
  return (
    arrived || [feet, feet.offset(0, 1, 0)].some((at) => goal.isEnd(/** @type {never} */ (at)))
  );
}

/**
 * @param {Bot} bot
 * @param {Task} task
 * @param {{ player?: string, x?: number, y?: number, z?: number }} place
 */
export async function goTo(bot, task, place) {
  const goal = destination(bot, place);
  task.progress = "look_around tells how far the walk got.";
  if (!(await walk(bot, goal, task.signal))) {
    throw new Error("Found no way there without breaking or placing blocks.");
  }
  return `Arrived at ${coordinates(bot.entity.position)}.`;
}

/**
 * @param {Bot} bot
 * @param {Parameters<typeof goTo>[2]} place
 */
function destination(bot, { player, x, y, z }) {
  if (player !== undefined && (x ?? y ?? z) === undefined) {
    return new goals.GoalFollow(visiblePlayer(bot, player).entity, 2);
  }
  if (player === undefined && x !== undefined && z !== undefined) {
    return y === undefined ? new goals.GoalXZ(x, z) : new goals.GoalNear(x, y, z, 1);
  }
  throw new Error("Give either a player, or x and z (y is optional).");
}

/**
 * @param {Bot} bot
 * @param {Activity} activity
 * @param {string} name
 */
export function follow(bot, activity, name) {
  const { username, entity } = visiblePlayer(bot, name);
  activity.background(`following ${username}`);
  bot.pathfinder.setGoal(new goals.GoalFollow(entity, 2), true);

  /** @param {Bot["entity"]} gone */
  const giveUp = (gone) => {
    if (gone === entity) activity.stop();
  };
  bot.on("entityGone", giveUp);
  bot.once("goal_updated", () => bot.off("entityGone", giveUp));
  return `Following ${username} until stop, another action, or losing sight of them.`;
}
