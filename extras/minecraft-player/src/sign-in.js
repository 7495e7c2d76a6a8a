// Run in a terminal, because whoever reads the code chooses the account: it must not reach
// the model or a chat.
import { connect } from "./connection.js";
import { explain } from "./errors.js";
import { settingsOrExit } from "./settings.js";

try {
  const bot = await connect(settingsOrExit(), AbortSignal.timeout(15 * 60_000), console.log);
  console.log(`Joined as ${bot.username}.`);
  bot.once("end", () => process.exit(0));
  bot.quit();
} catch (error) {
  console.error(explain(error));
  process.exit(1);
}
