// One visit to one world, in order: starting a server for each test would take minutes.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Vec3 } from "vec3";
import { eventually, startPlayer } from "./support/client.js";
import { startWorld } from "./support/squid.js";

const ME = "Maisonnette";
const world = await startWorld();
const [alex, player] = await Promise.all([world.join("Alex"), startPlayer(world.port)]);
const { call, refusal, notifications } = player;
/** @type {string[]} */
const heard = [];
alex.on("messagestr", (line) => void heard.push(line));

after(async () => {
  await player.client.close();
  alex.quit();
  world.close();
});

/** @param {RegExp} pattern */
const sees = (pattern) => eventually(async () => pattern.test(await call("look_around")));
/** @param {Vec3} position As Alex sees it, since the server has the last word. */
const distanceTo = (position) =>
  alex.players[ME]?.entity?.position.distanceTo(position) ?? Infinity;
/** @param {string} item */
async function give(item, count = 1) {
  await world.order("command", `give ${ME} ${item} ${count}`);
  await eventually(async () => (await call("inventory")).includes(item));
}

test("offers its tools and declares logging", async () => {
  const { tools } = await player.client.listTools();
  assert.equal(
    tools.map(({ name }) => name).join(" "),
    "join leave chat look_around inventory go_to follow collect place craft eat attack stop",
  );
  assert.ok(player.client.getServerCapabilities()?.logging);
});

test("refuses to act before joining", async () => {
  assert.match(await refusal("chat", { text: "hello" }), /Call join first/);
  assert.match(await refusal("collect", { block: "dirt" }), /Call join first/);
});

test("joins once, and sees the world", async () => {
  assert.match(await call("join"), /^Joined as Maisonnette at 8 5 8/);
  assert.match(await call("join"), /^Already/);
  await sees(/Players: Alex at 8 5 8.*grass_block at 8 4 8/s);
  assert.match(await call("inventory"), /Carrying: nothing/);
});

test("passes on what the only other player says, and is heard answering", async () => {
  await world.order("broadcast", "[Server] Maisonnette, the server restarts soon");
  await call("chat", { text: "Maisonnette is here" });
  await eventually(() => heard.includes(`<${ME}> Maisonnette is here`));
  alex.chat("ça va ? 日本");
  await eventually(() => notifications.length > 0);
  assert.deepEqual(notifications.splice(0), [
    { level: "info", logger: "chat", data: { speaker: "Alex", text: "ça va ? 日本" } },
  ]);
  await call("chat", { text: "§cTrès bien !" });
  await eventually(() => heard.includes(`<${ME}> Très bien !`));
});

test("in company, passes on only its name and whispers", async (t) => {
  const sam = await world.join("Sam");
  t.after(() => sam.quit());
  await sees(/Sam/);
  sam.chat("nice house, Alex");
  sam.chat("come here, maisonnette!");
  await eventually(() => notifications.length > 0);
  // flying-squid has no /tell, so it is made to send the line that older servers do.
  await world.order("broadcast", "Sam whispers to you: psst");
  await eventually(() => notifications.length > 1);
  assert.deepEqual(
    notifications.splice(0).map(({ data }) => data),
    [
      { speaker: "Sam", text: "come here, maisonnette!" },
      { speaker: "Sam", text: "psst" },
    ],
  );
});

test("reads the player_chat packet of recent servers", async () => {
  await world.order("send", ME, "player_chat", {
    senderUuid: alex.player.uuid,
    index: 0,
    plainMessage: "Maisonnette, hello",
    timestamp: 0,
    salt: 0,
    previousMessages: [],
    filterType: 0,
    type: { chatType: 0 },
    networkName: { type: "string", value: "[Red team] Alex" },
  });
  await eventually(() => notifications.length > 0);
  assert.deepEqual(notifications.pop()?.data, { speaker: "Alex", text: "Maisonnette, hello" });
});

test("refuses what it cannot or must not do", async () => {
  /** @type {[string, Record<string, unknown>, RegExp][]} */
  const cases = [
    ["chat", { text: "hello\n /op Alex" }, /Commands are not allowed/],
    ["chat", { text: 3 }, /expected string/],
    ["collect", { block: "log" }, /Unknown block "log".*oak_log/],
    ["collect", { block: "constructor" }, /Unknown block/],
    ["collect", { block: "bedrock" }, /cannot be mined/],
    ["collect", { block: "diamond_ore" }, /Found no diamond_ore/],
    ["collect", { block: "dirt", count: 0 }, /count/],
    ["go_to", { x: 1 }, /either a player, or x and z/],
    ["go_to", { player: "Nobody" }, /No other player named Nobody/],
    ["place", { block: "stone", x: 0, y: 5, z: 0 }, /no stone in the inventory/],
    ["craft", { item: "oak_planks" }, /Missing ingredients.*1 oak_/],
    ["craft", { item: "bedrock" }, /cannot be crafted/],
    ["eat", {}, /no ordinary food/],
    ["attack", { mob: "alex" }, /never attacked/],
    ["attack", {}, /no hostile mob/],
  ];
  for (const [tool, input, why] of cases) assert.match(await refusal(tool, input), why);
  assert.ok(!heard.includes(`<${ME}> hello`));
});

test("walks to coordinates, then to a player", async () => {
  assert.match(await call("go_to", { x: 15, z: 8 }), /^Arrived/);
  await eventually(() => distanceTo(new Vec3(15.5, 5, 8.5)) < 1.5);
  assert.match(await call("go_to", { player: "alex" }), /^Arrived/);
  await eventually(() => distanceTo(alex.entity.position) < 4);
});

test("does one thing at a time, talks meanwhile, and stops", async () => {
  const walking = refusal("go_to", { x: 8, z: 30 });
  await sees(/Doing: walking/);
  assert.match(await refusal("follow", { player: "Alex" }), /Still busy walking/);
  await call("chat", { text: "on my way" });
  assert.equal(await call("stop"), "Stopped walking.");
  assert.match(await walking, /^Stopped before the end/);
  assert.equal(await call("stop"), "There was nothing to stop.");
});

test("follows a player who moves", async () => {
  await call("follow", { player: "Alex" });
  const start = alex.entity.position.clone();
  alex.setControlState("forward", true);
  await eventually(() => alex.entity.position.distanceTo(start) > 10);
  alex.clearControlStates();
  // It aims for two blocks away, and sets off again only after the player has moved two more.
  await eventually(() => distanceTo(alex.entity.position) < 5.5);
  assert.equal(await call("stop"), "Stopped following Alex.");
});

test("collects a block", async () => {
  await world.order("setBlock", "oak_log", 16, 5, 12);
  await call("go_to", { x: 10, z: 12 });
  assert.equal(
    await call("collect", { block: "Oak Log" }),
    "Mined 1 of 1 oak_log; picked up 1 oak_log.",
  );
  assert.match(await call("inventory"), /Carrying: 1 oak_log/);
  await eventually(() => alex.blockAt(new Vec3(16, 5, 12))?.name === "air");
});

test("leaves whole a block that it has no tool for", async () => {
  await world.order("setBlock", "iron_ore", 13, 5, 14);
  await sees(/iron_ore/);
  assert.match(await refusal("collect", { block: "iron_ore" }), /needs a better tool/);
});

test("places a block, even where it stands", async () => {
  await give("cobblestone", 2);
  await call("go_to", { x: 12, z: 10 });
  const spot = { block: "cobblestone", x: 12, y: 5, z: 10 };
  assert.equal(await call("place", spot), "Placed cobblestone at 12 5 10.");
  await eventually(() => alex.blockAt(new Vec3(12, 5, 10))?.name === "cobblestone");
  assert.match(await refusal("place", spot), /already holds cobblestone/);
  assert.match(await refusal("place", { ...spot, y: 9 }), /no block next to/);
});

test("explains what eating and crafting lack", async () => {
  await give("bread");
  await give("wheat", 3);
  assert.match(await refusal("eat"), /Not hungry/);
  assert.match(await refusal("eat", { item: "wheat" }), /not food/);
  assert.match(await refusal("craft", { item: "bread" }), /needs a crafting_table/);
});

test("kills a hostile mob", async () => {
  await world.order("spawn", "zombie", 8, 5, 14);
  await sees(/Mobs: zombie/);
  assert.equal(await call("attack"), "The zombie is dead.");
});

test("tells of a kick, joins again and leaves", async () => {
  await world.order("kick", ME, "bedtime");
  await eventually(() => !alex.players[ME]);
  assert.match(await refusal("inventory"), /Disconnected: kicked.*bedtime/);
  await call("join");
  await eventually(() => alex.players[ME]);
  assert.equal(await call("leave"), "Left the game.");
  await eventually(() => !alex.players[ME]);
});

test("wrote nothing but MCP on stdout", () => {
  assert.deepEqual(player.protocolErrors, []);
});
