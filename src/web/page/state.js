// What the page knows, and the loops that keep it fresh.

import { sleep } from "./server.js";

/** @import { About, Frame, Picture, Status } from "./types.js" */

/** @type {Picture} */
export const BLANK = { shapes: [], sprites: {}, areas: [], panel: [], sounds: [] };

export const state = {
  about: /** @type {About | undefined} */ (undefined),
  status: /** @type {Status | undefined} */ (undefined),
  frame: /** @type {Frame | undefined} */ (undefined),
  /** The last one that a view drew without an error. */
  picture: BLANK,
  /** The human seat that the page plays for. */
  seat: /** @type {number | undefined} */ (undefined),
  /** The view's `viewer.ui`. */
  ui: /** @type {object} */ ({}),
  tab: "game",
  /** In the inspector; 0 stands for the resources. */
  selected: /** @type {number | undefined} */ (undefined),
};

/** @typedef {"game" | "status" | "frame" | "tab" | "selected"} Topic */

const topics = new EventTarget();

/**
 * @param {Topic} topic
 * @param {() => void} listener
 */
export function on(topic, listener) {
  topics.addEventListener(topic, listener);
}

/** @param {Topic} topic */
export function announce(topic) {
  topics.dispatchEvent(new Event(topic));
}

/** @param {number | undefined} entity */
export function select(entity) {
  state.selected = entity;
  announce("selected");
}

/**
 * Runs `work` again and again while the tab can be seen, never twice at once.
 * @param {() => Promise<void>} work
 * @param {() => number} pause In milliseconds.
 * @returns {() => void} Cuts the pause short.
 */
export function poll(work, pause) {
  let wake = () => {};
  (async () => {
    // Lets the other modules load first.
    await sleep(0);
    for (;;) {
      const woken = new Promise((resolve) => (wake = () => resolve(undefined)));
      if (!document.hidden) await work().catch(console.warn);
      await Promise.race([woken, sleep(pause())]);
    }
  })();
  return () => wake();
}
