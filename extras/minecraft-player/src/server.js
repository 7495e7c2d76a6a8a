import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { explain } from "./errors.js";
import { registerTools } from "./tools.js";

/** @param {import("./player.js").Player} player */
export function createServer(player) {
  const server = new McpServer(
    { name: "minecraft-player", version: "0.1.0" },
    { capabilities: { logging: {} } },
  );
  registerTools(server, player);
  player.onSpokenTo = (data) => {
    server
      .sendLoggingMessage({ level: "info", logger: "chat", data })
      .catch((error) => console.error(`Could not pass on a chat line: ${explain(error)}`));
  };
  return server;
}
