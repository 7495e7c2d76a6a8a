/** @typedef {ReturnType<NodeJS.Require>} Untyped flying-squid has no types. */

/**
 * Makes flying-squid 1.12 treat 1.21.4 clients as a real server does.
 * @param {Untyped} server
 */
export function repair(server) {
  // It looks mobs up in a table that lacks them in this version.
  Object.assign(server.registry.mobs, server.registry.entities);

  // Its sound packets are malformed.
  server.playSound = () => {};

  // The server's own functions are replaced here too, since it redefines them at each login.
  server.on("newPlayer", (/** @type {Untyped} */ player) => {
    // It spawns players without an entity type.
    player.entityType = server.registry.entitiesByName.player.id;

    // It waits for a player's first turn of the head, then sends them back to the spawn point.
    player.waitPlayerLogin = async () => {};

    // It sends the player list to everyone but the newcomer.
    server._sendPlayerList = () =>
      server._writeAll("player_info", {
        action: { add_player: true },
        data: server.players.map((/** @type {Untyped} */ { uuid, username }) => ({
          uuid,
          player: { name: username, properties: [] },
        })),
      });

    // It announces departures with a packet from before 1.19.3.
    server._sendPlayerEventLeave = (/** @type {Untyped} */ { uuid }) =>
      server._writeAll("player_remove", { players: [uuid] });
  });
}
