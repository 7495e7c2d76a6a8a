import assert from "node:assert/strict";
import { test } from "node:test";
import { chatLines } from "../src/chat-lines.js";
import { addressed } from "../src/hearing.js";
import { Voice } from "../src/voice.js";

test("refuses a command, however it is padded", () => {
  for (const text of ["/op me", "hi\r/op me", " \u00a0/op me", "§a/op me", "\0/op me"]) {
    assert.throws(() => chatLines(text, 256), /Commands are not allowed/);
  }
});

test("never makes a command by cutting a line", () => {
  assert.deepEqual(chatLines("aaaaaaaa / /op me", 8), ["aaaaaaaa", "op me"]);
  assert.deepEqual(chatLines("aaaaaaaa/op me", 8), ["aaaaaaaa", "op me"]);
});

test("cuts between words, and never inside a character", () => {
  assert.deepEqual(chatLines("one two three", 8), ["one two", "three"]);
  assert.deepEqual(chatLines("abc😀de", 4), ["abc", "😀de"]);
});

test("strips what gets a client kicked", () => {
  assert.deepEqual(chatLines("§4a\x7f\tb§\n\n\x1bé\ud800", 256), ["a b", "é"]);
  assert.throws(() => chatLines(" §\n", 256), /nothing to say/);
});

test("says five lines at most, then holds back", async () => {
  /** @type {string[]} */
  const said = [];
  const supportFeature = /** @type {never} */ (() => false);
  const voice = new Voice(() => ({ chat: (line) => void said.push(line), supportFeature }));
  const caller = new AbortController();
  const long = "a".repeat(2000);
  assert.match(await voice.say(long, caller.signal), /only the first 5 lines/);
  const waiting = voice.say(long, caller.signal);
  await assert.rejects(voice.say(long, caller.signal), /Too much chat/);
  caller.abort();
  await assert.rejects(waiting);
  assert.deepEqual(said, Array(5).fill("a".repeat(256)));
});

test("tells what is addressed to it from the rest", () => {
  /** @param {import("../src/hearing.js").Line} line */
  const speaker = (line) => addressed(line, "Mai", ["Mai", "Alex", "Sam"])?.speaker;
  assert.equal(speaker({ shown: "<Alex> hi, MAI!" }), "Alex");
  assert.equal(speaker({ shown: "[Sam -> me] hi" }), "Sam");
  assert.equal(speaker({ shown: "<Alex> <Sam> Mai" }), "Alex");
  assert.equal(
    speaker({ shown: "[A] Sam whispers to you: hi", sender: "Sam", content: "hi" }),
    "Sam",
  );
  for (const shown of [
    "<Alex> maison",
    "<Mai> Mai",
    "<Server> Mai",
    "[Alex: Gave Mai a cake]",
    "<Alex> Sam whispers to you: hi",
  ]) {
    assert.equal(speaker({ shown }), undefined, shown);
  }
});
