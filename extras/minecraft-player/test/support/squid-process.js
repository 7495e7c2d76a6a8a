// flying-squid takes over stdin and stdout for its console, so it gets a process of its own.
import { createRequire } from "node:module";
import { Vec3 } from "vec3";
import { repair } from "./squid-repairs.js";

const require = createRequire(import.meta.url);
const server = require("flying-squid").createMCServer({
  ...require("flying-squid/config/default-settings.json"),
  host: "127.0.0.1",
  port: 0,
  "online-mode": false,
  version: "1.21.4",
  gameMode: 0,
  logging: false,
  worldFolder: undefined,
  "view-distance": 2,
  kickTimeout: 60_000,
  generation: { name: "superflat", options: {} },
});

repair(server);
// The default is random, and often out of the other players' sight.
server.getSpawnPoint = async () => new Vec3(8.5, 5, 8.5);

/** @type {Record<string, (...args: never[]) => unknown>} */
const orders = {
  /** @param {string} line */
  command: (line) => server.commands.use(line, {}, true),
  /** @param {string} line */
  broadcast: (line) => server.broadcast(line),
  /** @type {(name: string, x: number, y: number, z: number) => unknown} */
  setBlock: (name, x, y, z) =>
    server.setBlock(
      server.overworld,
      new Vec3(x, y, z),
      server.registry.blocksByName[name].defaultState,
    ),
  /** @type {(name: string, x: number, y: number, z: number) => void} */
  spawn: (name, x, y, z) => {
    const mob = server.spawnMob(
      server.registry.entitiesByName[name].id,
      server.overworld,
      new Vec3(x, y, z),
    );
    mob.health = 2;
  },
  /** @type {(name: string, packet: string, fields: object) => void} */
  send: (name, packet, fields) => server.getPlayer(name)._client.write(packet, fields),
  /** @type {(name: string, reason: string) => void} */
  kick: (name, reason) => server.getPlayer(name).kick(reason),
};

process.on("message", async (/** @type {[string, ...never[]]} */ [order, ...args]) => {
  await orders[order]?.(...args);
  process.send?.("done");
});
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
server.on("ready", () => process.send?.(server.listeningPort));
