import { setTimeout as sleep } from "node:timers/promises";
import { abortable } from "./errors.js";

const TICK_MS = 50;

/**
 * @param {number} ms
 * @param {AbortSignal} signal
 */
export function pause(ms, signal) {
  return abortable(sleep(ms), signal);
}

/**
 * Tells whether `condition` came true within `ms`.
 * @param {() => unknown} condition
 * @param {number} ms
 * @param {AbortSignal} signal
 */
export async function waitUntil(condition, ms, signal) {
  const end = performance.now() + ms;
  while (!condition()) {
    if (performance.now() >= end) return false;
    await pause(TICK_MS, signal);
  }
  return true;
}
