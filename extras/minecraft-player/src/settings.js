import { isIP } from "node:net";
import minecraftData from "minecraft-data";
import mineflayer from "mineflayer";
import { explain } from "./errors.js";

/**
 * @typedef {object} Settings
 * @property {string} host
 * @property {number} port
 * @property {string} username
 * @property {"offline" | "microsoft"} auth
 * @property {string | undefined} version Asked of the server when undefined.
 */

const { oldestSupportedVersion: OLDEST, latestSupportedVersion: LATEST } = mineflayer;

/**
 * @param {NodeJS.ProcessEnv} env
 * @returns {Settings}
 */
export function readSettings(env) {
  /** @param {string} name */
  const read = (name) => env[`MINECRAFT_${name}`]?.trim() || undefined;
  /** @type {(name: string, expected: string) => Error} */
  const bad = (name, expected) =>
    new Error(`MINECRAFT_${name} must be ${expected}, not ${JSON.stringify(read(name))}.`);

  const host = read("HOST") ?? "127.0.0.1";
  if (!isIP(host) && !/^[\w.-]+$/.test(host)) {
    throw bad("HOST", "a host name or an IP address, without a port");
  }
  const port = read("PORT") ?? "25565";
  if (!/^\d+$/.test(port) || Number(port) < 1 || Number(port) > 65535) {
    throw bad("PORT", "a number from 1 to 65535");
  }
  const auth = read("AUTH") ?? "offline";
  if (auth !== "offline" && auth !== "microsoft") throw bad("AUTH", "offline or microsoft");

  // With Microsoft, this only labels the saved sign-in, and is often an e-mail address.
  const username = read("USERNAME") ?? "Maisonnette";
  if (auth === "offline" && !/^\w{3,16}$/.test(username)) {
    throw bad("USERNAME", "3 to 16 letters, digits or underscores");
  }
  const version = read("VERSION");
  if (version && !isSupported(version)) {
    throw bad("VERSION", `a Java Edition version from ${OLDEST} to ${LATEST}`);
  }
  return { host, port: Number(port), username, auth, version };
}

export function settingsOrExit() {
  try {
    return readSettings(process.env);
  } catch (error) {
    console.error(explain(error));
    process.exit(2);
  }
}

/** @param {string} name */
function isSupported(name) {
  const version = /^\d+(\.\d+)+$/.test(name) ? minecraftData(name)?.version : undefined;
  return version?.[">="](OLDEST) && version["<="](LATEST);
}
