import { abortable } from "../errors.js";
import { mobs, otherPlayers, SIGHT, toId } from "../lookup.js";
import { pause } from "../waiting.js";
import { goals } from "./move.js";

/** @import { Bot } from "mineflayer" */

const REACH = 3;
// A sword's recharge time: faster blows do less damage.
const SWING_MS = 650;
const WEAPONS = ["sword", "axe"].flatMap((weapon) =>
  ["netherite", "diamond", "iron", "copper", "stone", "golden", "wooden"].map(
    (material) => `${material}_${weapon}`,
  ),
);

/**
 * @param {Bot} bot
 * @param {import("../activity.js").Task} task
 * @param {{ mob?: string }} wanted
 */
export async function attack(bot, task, { mob }) {
  const target = choose(bot, mob);
  const items = bot.inventory.items();
  const [weapon] = WEAPONS.flatMap((name) => items.filter((item) => item.name === name));
  if (weapon) await abortable(bot.equip(weapon, "hand"), task.signal);

  let dead = false;
  /** @param {Bot["entity"]} entity */
  const noteDeath = (entity) => {
    dead ||= entity === target;
  };
  bot.on("entityDead", noteDeath);
  bot.pathfinder.setGoal(new goals.GoalFollow(target, 1), true);
  try {
    let blows = 0;
    while (!dead) {
      if (!target.isValid) throw new Error(`The ${target.name} is gone.`);
      const inReach = target.position.distanceTo(bot.entity.position) <= REACH;
      if (inReach) {
        await abortable(
          bot.lookAt(target.position.offset(0, target.height / 2, 0), true),
          task.signal,
        );
        bot.attack(target);
        blows += 1;
        task.progress = `Blows struck: ${blows}.`;
      }
      await pause(inReach ? SWING_MS : 100, task.signal);
    }
  } finally {
    bot.off("entityDead", noteDeath);
  }
  return `The ${target.name} is dead.`;
}

/**
 * @param {Bot} bot
 * @param {string | undefined} name
 */
function choose(bot, name) {
  const id = name && toId(name);
  const target = mobs(bot).find((mob) =>
    id ? toId(mob.name ?? "") === id : mob.kind === "Hostile mobs",
  );
  if (target) return target;
  // Anyone who can talk to the bot could otherwise set it on someone else.
  if (id === "player" || otherPlayers(bot).some(({ username }) => toId(username) === id)) {
    throw new Error("Players are never attacked.");
  }
  throw new Error(`There is no ${id ?? "hostile mob"} within ${SIGHT} blocks.`);
}
