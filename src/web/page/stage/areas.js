// A clear button lies over each `draw.area`, so that the mouse, the keyboard and screen readers all reach it.

import { find, make, words } from "../dom.js";
import { state } from "../state.js";
import { camera, stage, toScreen, toWorld } from "./camera.js";
import { perform } from "./frames.js";

/** @import { Area, Point } from "../types.js" */

const MOST_BUTTONS = 2000;

const layer = find("areas", HTMLElement);
/** @type {Map<string, HTMLButtonElement>} By label, so that a button outlives a picture. */
let buttons = new Map();
/** @type {WeakMap<EventTarget, Area>} */
const areaOf = new WeakMap();

/** @type {EventTarget | null} */
let aimedButton = null;
/** @type {Point} */
let cell = { x: 0, y: 0 };

/** The area under the pointer or the focus, and the corner of its preview. */
export function aim() {
  const isShown = aimedButton instanceof Node && aimedButton.isConnected && state.tab !== "inspector";
  const area = isShown && aimedButton ? areaOf.get(aimedButton) : undefined;
  return area && { area, corner: area.click?.at ? cell : area };
}

/**
 * @param {EventTarget | null} button
 * @param {Point} point
 */
function aimAt(button, point) {
  const area = button ? areaOf.get(button) : undefined;
  const within = (/** @type {number} */ at, start = at, length = 1) =>
    Math.floor(Math.max(start, Math.min(at, start + length - 1)));
  const next = { x: within(point.x, area?.x, area?.width), y: within(point.y, area?.y, area?.height) };
  const hasChanged = button !== aimedButton || (area?.click?.at && (next.x !== cell.x || next.y !== cell.y));
  [aimedButton, cell] = [button, next];
  if (hasChanged) stage.dispatchEvent(new Event("aim"));
}

/**
 * Moves the cell of a focused area that takes one, and says whether there is such an area.
 * @param {Point} step
 */
export function nudge(step) {
  const button = document.activeElement;
  if (!button || !areaOf.get(button)?.click?.at) return false;
  aimAt(button, { x: cell.x + step.x, y: cell.y + step.y });
  return true;
}

/**
 * @param {HTMLButtonElement} button
 * @param {Area} area
 */
function place(button, area) {
  const from = toScreen(area);
  const to = toScreen({ x: area.x + area.width, y: area.y + area.height });
  const [left, top] = [Math.max(0, from.x), Math.max(0, from.y)];
  const [width, height] = [Math.min(camera.width, to.x) - left, Math.min(camera.height, to.y) - top];
  button.hidden = width <= 0 || height <= 0;
  Object.assign(button.style, {
    left: `${left}px`,
    top: `${top}px`,
    width: `${width}px`,
    height: `${height}px`,
  });
}

export function showAreas() {
  const [earlier, hadFocus] = [buttons, layer.contains(document.activeElement)];
  /** @type {Map<string, number>} */
  const uses = new Map();
  buttons = new Map();
  state.picture.areas.slice(-MOST_BUTTONS).forEach((area, index) => {
    const label = words(area.label);
    uses.set(label, (uses.get(label) ?? 0) + 1);
    const key = `${uses.get(label)} ${label}`;
    const button = earlier.get(key) ?? layer.appendChild(make("button", { ariaLabel: label, title: label }));
    earlier.delete(key);
    buttons.set(key, button);
    areaOf.set(button, area);
    button.style.zIndex = String(index);
    button.tabIndex = area.click ? 0 : -1;
    place(button, area);
  });
  earlier.forEach((button) => button.remove());
  if (hadFocus && !layer.contains(document.activeElement)) stage.focus({ preventScroll: true });
}

layer.addEventListener("pointermove", (event) => aimAt(event.target, toWorld(event)));
layer.addEventListener("pointerleave", () => aimAt(null, cell));
layer.addEventListener("focusin", ({ target }) => target !== aimedButton && aimAt(target, camera));

layer.addEventListener("click", (event) => {
  const click = event.target && areaOf.get(event.target)?.click;
  const isByKey = event.detail === 0;
  if (!isByKey) aimAt(event.target, toWorld(event));
  if (click) perform(click, cell);
});
