// Pans and zooms by mouse, touch and keyboard, and picks entities for the inspector.

import { find, isShortcut } from "../dom.js";
import { complain } from "../room/notices.js";
import { call } from "../server.js";
import { on, select, state } from "../state.js";
import { nudge } from "./areas.js";
import { camera, fit, pan, stage, toWorld, zoom } from "./camera.js";
import { perform } from "./frames.js";

/** @import { Point } from "../types.js" */

const DRAG_PIXELS = 5;
const PAN_PIXELS = 60;
const PICK_PIXELS = 16;
const ZOOM_STEP = 1.3;
const WHEEL_PIXELS_PER_DOUBLING = 400;
const ARROWS = new Map([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);
const KEYS = new Map([
  ["+", () => zoom(ZOOM_STEP)],
  ["=", () => zoom(ZOOM_STEP)],
  ["-", () => zoom(1 / ZOOM_STEP)],
  ["0", fit],
  ["Escape", () => perform({ ui: {} })],
]);

/** @type {Map<number, PointerEvent>} */
const pointers = new Map();
let isDragging = false;

/**
 * @param {PointerEvent} a
 * @param {PointerEvent} b
 */
function distance(a, b) {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}

stage.onpointerdown = (event) => {
  if (event.button !== 0) return;
  if (event.isPrimary) pointers.clear();
  pointers.set(event.pointerId, event);
  isDragging = pointers.size > 1;
};

stage.onpointermove = (event) => {
  const last = pointers.get(event.pointerId);
  if (!last || !event.buttons || (!isDragging && distance(last, event) < DRAG_PIXELS)) return;
  isDragging = true;
  // With the pointer captured, no area gets the click that ends the drag.
  stage.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
  const other = [...pointers.values()].find((pointer) => pointer !== event);
  if (other) zoom(distance(event, other) / Math.max(1, distance(last, other)), toWorld(other));
  else pan(event.clientX - last.clientX, event.clientY - last.clientY);
};

stage.onpointerup = stage.onpointercancel = (event) => pointers.delete(event.pointerId);

stage.onwheel = (event) => {
  event.preventDefault();
  zoom(2 ** (-event.deltaY / WHEEL_PIXELS_PER_DOUBLING), toWorld(event));
};

/**
 * The topmost stamp there that names an entity, or else the nearest entity with a Position.
 * @param {Point} point
 * @returns {Promise<number | null>}
 */
async function entityAt({ x, y }) {
  for (const shape of state.picture.shapes.toReversed()) {
    if (shape.kind !== "stamp" || !shape.entity) continue;
    const size = shape.size ?? 1;
    if (x >= shape.x && x < shape.x + size && y >= shape.y && y < shape.y + size) return shape.entity;
  }
  return call("pick", { x, y, radius: Math.max(1, PICK_PIXELS / camera.scale) });
}

stage.onclick = (event) => {
  if (isDragging || state.tab !== "inspector") return;
  entityAt(toWorld(event)).then((entity) => entity && select(entity), complain);
};

stage.onkeydown = (event) => {
  const step = ARROWS.get(event.key);
  if (!step || !isShortcut(event)) return;
  event.preventDefault();
  if (event.shiftKey || !nudge(step)) pan(-step.x * PAN_PIXELS, -step.y * PAN_PIXELS);
};

addEventListener("keydown", (event) => isShortcut(event) && KEYS.get(event.key)?.());
on("tab", () => stage.classList.toggle("picking", state.tab === "inspector"));
find("zoom-in", HTMLElement).onclick = () => zoom(ZOOM_STEP);
find("zoom-out", HTMLElement).onclick = () => zoom(1 / ZOOM_STEP);
find("zoom-fit", HTMLElement).onclick = fit;
