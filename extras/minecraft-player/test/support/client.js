import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import {
  CallToolResultSchema,
  LoggingMessageNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";

export const MAIN = fileURLToPath(new URL("../../src/main.js", import.meta.url));

/**
 * Starts the player as the bot does, and speaks MCP to it.
 * @param {number} port
 */
export async function startPlayer(port) {
  const client = new Client({ name: "tests", version: "0" });
  /** @type {{ data?: unknown }[]} */
  const notifications = [];
  /** @type {Error[]} Anything on stdout that is not MCP ends up here. */
  const protocolErrors = [];
  client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params }) => {
    notifications.push(params);
  });
  client.onerror = (error) => protocolErrors.push(error);
  const env = { MINECRAFT_HOST: "127.0.0.1", MINECRAFT_PORT: String(port) };
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [MAIN], env }));

  /** @type {(fails: boolean) => (name: string, input?: Record<string, unknown>) => Promise<string>} */
  const caller =
    (fails) =>
    async (name, input = {}) => {
      const result = CallToolResultSchema.parse(await client.callTool({ name, arguments: input }));
      const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
      assert.equal(result.isError ?? false, fails, `${name}: ${text}`);
      return text;
    };
  return { client, notifications, protocolErrors, call: caller(false), refusal: caller(true) };
}

/** @param {() => unknown} condition */
export async function eventually(condition) {
  const end = Date.now() + 15_000;
  while (!(await condition())) {
    assert.ok(Date.now() < end, `never came true: ${condition}`);
    await sleep(100);
  }
}
