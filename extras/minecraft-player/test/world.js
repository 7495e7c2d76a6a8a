// A world with one player, Alex, driven by lines on stdin and reporting JSON lines on stdout.
import "../src/quiet-stdout.js";
import { createInterface } from "node:readline";
import { startWorld } from "./support/squid.js";

/** @param {object} value */
const print = (value) => process.stdout.write(`${JSON.stringify(value)}\n`);

const world = await startWorld();
const alex = await world.join("Alex");
alex.on("messagestr", (line) => {
  const [, speaker, text] = /^<(\w+)> (.*)$/.exec(line) ?? [];
  if (speaker && speaker !== alex.username) print({ speaker, text });
});
print({ port: world.port });

for await (const line of createInterface({ input: process.stdin })) alex.chat(line);
world.close();
process.exit(0);
