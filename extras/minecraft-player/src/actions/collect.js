import { abortable } from "../errors.js";
import { listed, named, SIGHT, stock } from "../lookup.js";
import { pause, waitUntil } from "../waiting.js";
import { goals, walk } from "./move.js";
import { SIDES } from "./place.js";

/** @import { Bot } from "mineflayer" */
/** @import { Vec3 } from "vec3" */

const MAX_UNREACHABLE = 3;

/**
 * @param {Bot} bot
 * @param {import("../activity.js").Task} task
 * @param {{ block: string, count: number }} wanted
 */
export async function collect(bot, task, { block, count }) {
  const kind = named(bot.registry.blocksByName, "block", block);
  if (!kind.diggable) throw new Error(`${kind.name} cannot be mined.`);
  const before = stock(bot);
  /** @type {Vec3[]} */
  const unreachable = [];
  let mined = 0;
  const report = () => {
    task.progress = `Mined ${mined} of ${count} ${kind.name}; picked up ${gains(bot, before)}.`;
  };

  while (mined < count) {
    const position = nearestExposed(bot, kind.id, unreachable);
    if (!position || unreachable.length >= MAX_UNREACHABLE) {
      throw new Error(`Found no ${kind.name} that can be reached within ${SIGHT} blocks.`);
    }
    const goal = new goals.GoalLookAtBlock(position, bot.world, { reach: 4 });
    if ((await walk(bot, goal, task.signal)) && (await mine(bot, position, kind.id, task.signal))) {
      mined += 1;
      report();
      await pickUp(bot, position, task.signal);
      report();
    } else {
      unreachable.push(position);
    }
  }
  return task.progress;
}

/**
 * @param {Bot} bot
 * @param {number} type
 * @param {Vec3[]} excluded
 */
function nearestExposed(bot, type, excluded) {
  // What lies under the floor is unknown, and may be a long fall or lava.
  const skipped = [...excluded, bot.entity.position.floored().offset(0, -1, 0)];
  return bot
    .findBlocks({ matching: type, maxDistance: SIGHT, count: 256 })
    .filter((position) => !skipped.some((other) => other.equals(position)))
    .find((at) => SIDES.some((side) => bot.blockAt(at.plus(side))?.boundingBox === "empty"));
}

/**
 * Returns false when the block changed during the walk: the new one is not ours to break.
 * @param {Bot} bot
 * @param {Vec3} position
 * @param {number} type
 * @param {AbortSignal} signal
 */
async function mine(bot, position, type, signal) {
  const block = bot.blockAt(position);
  if (block?.type !== type) return false;
  const tools = bot.inventory.items().filter((item) => block.canHarvest(item.type));
  /** @param {number | null} tool */
  const time = (tool) => block.digTime(tool, false, false, false);
  const [tool] = tools.sort((a, b) => time(a.type) - time(b.type));
  if (!tool && !block.canHarvest(null)) {
    throw new Error(`${block.name} would drop nothing: it needs a better tool.`);
  }
  if (tool) await abortable(bot.equip(tool, "hand"), signal);
  // Digging in mid-jump takes five times as long.
  await waitUntil(() => bot.entity.onGround, 1000, signal);
  // Turning first lets dig start at once, so that a stop cannot fall between the two.
  await abortable(bot.lookAt(position.offset(0.5, 0.5, 0.5)), signal);
  await abortable(bot.dig(block, "ignore"), signal);
  return true;
}

/**
 * @param {Bot} bot
 * @param {Vec3} position
 * @param {AbortSignal} signal
 */
async function pickUp(bot, position, signal) {
  // Drops need a moment to appear and to land.
  await pause(700, signal);
  const drops = Object.values(bot.entities).filter(
    (entity) => entity.name?.toLowerCase() === "item" && entity.position.distanceTo(position) < 4,
  );
  for (const drop of drops) {
    for (const range of [1, 0]) {
      if (!drop.isValid) break;
      const { x, y, z } = drop.position;
      await walk(bot, new goals.GoalNear(x, y, z, range), signal);
      await waitUntil(() => !drop.isValid, 500, signal);
    }
  }
  // The inventory changes a packet after the drop vanishes.
  await pause(100, signal);
}

/**
 * @param {Bot} bot
 * @param {Map<string, number>} before
 */
function gains(bot, before) {
  const gained = new Map();
  for (const [name, count] of stock(bot)) {
    const more = count - (before.get(name) ?? 0);
    if (more > 0) gained.set(name, more);
  }
  return listed(gained);
}
