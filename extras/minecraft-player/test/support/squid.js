import { fork } from "node:child_process";
import { once } from "node:events";
import mineflayer from "mineflayer";

/** Starts a flat survival world on a free loopback port. It ends with this process. */
export async function startWorld() {
  const child = fork(new URL("./squid-process.js", import.meta.url), {
    stdio: ["ignore", "ignore", "inherit", "ipc"],
    execArgv: [],
  });
  const reply = async () =>
    (await once(child, "message", { signal: AbortSignal.timeout(60_000) }))[0];
  const port = Number(await reply());
  return {
    port,
    /** @param {...(string | number | object)} order One of squid-process.js, then its arguments. */
    async order(...order) {
      child.send(order);
      await reply();
    },
    /** @param {string} username */
    async join(username) {
      const bot = mineflayer.createBot({
        host: "127.0.0.1",
        port,
        username,
        auth: "offline",
        version: "1.21.4",
      });
      await once(/** @type {NodeJS.EventEmitter} */ (bot), "spawn", {
        signal: AbortSignal.timeout(60_000),
      });
      await bot.waitForTicks(20);
      return bot;
    },
    close: () => child.kill("SIGKILL"),
  };
}
