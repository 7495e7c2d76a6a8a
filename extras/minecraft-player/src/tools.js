import { z } from "zod";
import { attack } from "./actions/attack.js";
import { collect } from "./actions/collect.js";
import { craft } from "./actions/craft.js";
import { eat } from "./actions/eat.js";
import { follow, goTo } from "./actions/move.js";
import { inventory, lookAround } from "./actions/observe.js";
import { place } from "./actions/place.js";

const name = z.string().trim().min(1).max(64);
const id = name.describe("English id, such as oak_log");
const axis = z.number().min(-30_000_000).max(30_000_000);
const count = z.number().int().min(1).max(64).default(1);

/**
 * The SDK checks the inputs, and turns a thrown error into an isError result.
 * @param {import("@modelcontextprotocol/sdk/server/mcp.js").McpServer} server
 * @param {import("./player.js").Player} player
 */
export function registerTools(server, player) {
  /**
   * @template {z.ZodRawShape} Shape
   * @param {string} name
   * @param {string} description
   * @param {Shape} shape
   * @param {(input: z.output<z.ZodObject<Shape>>, cancelled: AbortSignal) => string | Promise<string>} run
   */
  function tool(name, description, shape, run) {
    /** @type {z.ZodRawShape} */
    const inputSchema = shape;
    server.registerTool(name, { description, inputSchema }, async (input, { signal }) => {
      const text = await run(/** @type {Parameters<typeof run>[0]} */ (input), signal);
      return { content: [{ type: "text", text }] };
    });
  }

  /**
   * @template Input
   * @param {string} doing
   * @param {(bot: import("mineflayer").Bot, task: import("./activity.js").Task, input: Input) => Promise<string>} action
   * @returns {(input: Input, cancelled: AbortSignal) => Promise<string>}
   */
  function exclusive(doing, action) {
    return (input, cancelled) => {
      const { bot } = player;
      return player.activity.run(doing, cancelled, (task) => action(bot, task, input));
    };
  }

  tool("join", "Join the Minecraft server as a player.", {}, (_, signal) => player.join(signal));
  tool("leave", "Leave the Minecraft server.", {}, () => player.leave());
  tool(
    "chat",
    "Say a few lines in the game's public chat. No commands.",
    { text: z.string().min(1).max(20_000) },
    ({ text }, signal) => player.voice.say(text, signal),
  );
  tool(
    "look_around",
    "See your position, health and the nearby players, mobs and blocks.",
    {},
    () => lookAround(player.bot, player.activity.name),
  );
  tool("inventory", "List what you carry in the game.", {}, () => inventory(player.bot));
  tool(
    "go_to",
    "Walk to a player, or to x and z (y is optional). Call again after a long walk times out.",
    { player: name.optional(), x: axis.optional(), y: axis.optional(), z: axis.optional() },
    exclusive("walking", goTo),
  );
  tool(
    "follow",
    "Follow a player until stop or another action. Returns at once.",
    { player: name },
    (input) => follow(player.bot, player.activity, input.player),
  );
  tool(
    "collect",
    "Mine the nearest blocks of a kind and pick up what they drop.",
    { block: id, count },
    exclusive("collecting", collect),
  );
  tool(
    "place",
    "Place a block from your inventory.",
    { block: id, x: axis, y: axis, z: axis },
    exclusive("placing a block", place),
  );
  tool(
    "craft",
    "Craft an item, at a nearby crafting table if it needs one.",
    { item: id, count },
    exclusive("crafting", craft),
  );
  tool(
    "eat",
    "Eat a food from your inventory, by default the most filling.",
    { item: name.optional() },
    exclusive("eating", eat),
  );
  tool(
    "attack",
    "Fight the nearest mob of a kind, by default any hostile one. Never players.",
    { mob: name.optional() },
    exclusive("fighting", attack),
  );
  tool("stop", "Stop the current action in the game.", {}, () => {
    const stopped = player.activity.stop();
    return stopped ? `Stopped ${stopped}.` : "There was nothing to stop.";
  });
}
