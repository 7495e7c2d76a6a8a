import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { readSettings } from "../src/settings.js";
import { eventually, MAIN, startPlayer } from "./support/client.js";

/** @param {NodeJS.ProcessEnv} env */
const runWithoutInput = (env) =>
  spawnSync(process.execPath, [MAIN], { env, input: "", encoding: "utf8", timeout: 30_000 });

test("names the setting that is wrong", () => {
  const wrong = { HOST: "a:1", PORT: "65536", USERNAME: "a b", AUTH: "mojang", VERSION: "1.7.10" };
  for (const [name, value] of Object.entries(wrong)) {
    const key = `MINECRAFT_${name}`;
    assert.throws(() => readSettings({ [key]: value }), new RegExp(`${key} must be`));
  }
  assert.equal(readSettings({ MINECRAFT_VERSION: "1.21.4" }).version, "1.21.4");
  assert.equal(readSettings({ MINECRAFT_VERSION: "" }).version, undefined);
});

test("reports a bad setting on stderr alone", () => {
  const { status, stdout, stderr } = runWithoutInput({ MINECRAFT_PORT: "http" });
  assert.deepEqual({ status, stdout }, { status: 2, stdout: "" });
  assert.match(stderr, /MINECRAFT_PORT must be a number from 1 to 65535, not "http"/);
});

test("exits when stdin closes", () => {
  const { status, stdout, error } = runWithoutInput({});
  assert.deepEqual({ status, stdout, error }, { status: 0, stdout: "", error: undefined });
});

test("stops joining a silent server, and reports a closed one", async (t) => {
  const server = createServer((socket) => socket.unref())
    .listen(0, "127.0.0.1")
    .unref();
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const { client, call, refusal } = await startPlayer(port);
  t.after(() => client.close());

  const joining = refusal("join");
  await once(server, "connection");
  assert.equal(await call("stop"), "Stopped joining.");
  assert.match(await joining, /Stopped/);
  server.close();
  assert.match(await refusal("join"), /the server is not running/);
});

test("world.js relays the chat both ways, and ends with its stdin", async (t) => {
  const script = fileURLToPath(new URL("./world.js", import.meta.url));
  const world = spawn(process.execPath, [script], { stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => world.kill());
  const lines = createInterface({ input: world.stdout })[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value);
  const { client, call, notifications } = await startPlayer((await next()).port);
  t.after(() => client.close());

  await call("join");
  world.stdin.write("hello\n");
  await eventually(() => notifications.length > 0);
  assert.deepEqual(notifications[0]?.data, { speaker: "Alex", text: "hello" });
  await call("chat", { text: "hi" });
  assert.deepEqual(await next(), { speaker: "Maisonnette", text: "hi" });
  world.stdin.end();
  assert.deepEqual(await once(world, "exit"), [0, null]);
});
