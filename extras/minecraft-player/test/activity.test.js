import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { Activity } from "../src/activity.js";

const { signal } = new AbortController();
/** @returns {Promise<string>} */
const endless = () => new Promise(() => {});

test("ends at the deadline, with what was done so far", async () => {
  const halt = mock.fn();
  const activity = new Activity(halt, 20);
  const digging = activity.run("digging", signal, (task) => {
    task.progress = "Mined 2.";
    return endless();
  });
  await assert.rejects(digging, { message: "Ran out of time while digging. Mined 2." });
  assert.equal(halt.mock.callCount(), 1);
  assert.equal(activity.name, undefined);
});

test("ends when the caller cancels", async () => {
  const caller = new AbortController();
  const walking = new Activity(() => {}).run("walking", caller.signal, endless);
  caller.abort();
  await assert.rejects(walking, /Cancelled/);
});

test("a stopped action leaves the next one alone", async () => {
  const activity = new Activity(() => {});
  const walking = activity.run("walking", signal, endless);
  activity.stop();
  activity.background("following");
  await assert.rejects(walking, /Stopped/);
  assert.equal(activity.name, "following");
});

test("a background action gives way", async () => {
  const activity = new Activity(() => {});
  activity.background("following");
  assert.equal(await activity.run("eating", signal, async () => `${activity.name}`), "eating");
});
