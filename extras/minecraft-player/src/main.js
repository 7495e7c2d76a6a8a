import "./quiet-stdout.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { Player } from "./player.js";
import { createServer } from "./server.js";
import { settingsOrExit } from "./settings.js";

const player = new Player(settingsOrExit());

function exit() {
  player.leave();
  // Long enough for the last reply and the goodbye to be written.
  setTimeout(() => process.exit(0), 200);
}

process.stdin.once("end", exit);
process.stdout.on("error", exit);
process.once("SIGTERM", exit);

// mineflayer throws from its packet handlers, where no caller can catch. Only the connection
// is then in doubt, so drop it and let `join` make another.
process.on("uncaughtException", (error) => {
  console.error(error);
  player.leave(`the game client failed: ${error.message}`);
});

await createServer(player).connect(new StdioServerTransport());
