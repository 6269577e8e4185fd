// Which part of the world is on the screen. It keeps to the view's `draw.camera` until the user moves it.

import { find } from "../dom.js";

/** @import { Box, Point } from "../types.js" */

const SMALLEST_SCALE = 1e-6;
const LARGEST_SCALE = 2000;
const MARGIN = 0.96;

export const stage = find("stage", HTMLElement);

/** The world's point at the middle of the stage, pixels per unit, and the stage's size. */
export const camera = { x: 0, y: 0, scale: 32, width: 1, height: 1 };

/** @type {Box | undefined} */
let home;
let isFollowing = true;
/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onCameraMove(listener) {
  listeners.push(listener);
}

/** @param {Partial<typeof camera>} change */
function move(change) {
  Object.assign(camera, change);
  stage.classList.toggle("moved", !isFollowing);
  listeners.forEach((listener) => listener());
}

/** @param {number} scale */
function clamp(scale) {
  return Math.min(Math.max(scale, SMALLEST_SCALE), LARGEST_SCALE);
}

/** @param {Box | undefined} box */
export function setHome(box) {
  home = box;
  if (!isFollowing || !home) return;
  const scale = clamp(MARGIN * Math.min(camera.width / home.width, camera.height / home.height));
  move({ x: home.x + home.width / 2, y: home.y + home.height / 2, scale });
}

export function fit() {
  isFollowing = true;
  setHome(home);
}

/**
 * Moves the picture by so many pixels.
 * @param {number} right
 * @param {number} down
 */
export function pan(right, down) {
  isFollowing = false;
  move({ x: camera.x - right / camera.scale, y: camera.y - down / camera.scale });
}

/**
 * @param {number} factor
 * @param {Point} [around] The world's point that stays where it is.
 */
export function zoom(factor, around = camera) {
  isFollowing = false;
  const scale = clamp(camera.scale * factor);
  const shrink = camera.scale / scale;
  move({ scale, x: around.x + (camera.x - around.x) * shrink, y: around.y + (camera.y - around.y) * shrink });
}

/** @param {{ clientX: number, clientY: number }} pointer */
export function toWorld({ clientX, clientY }) {
  const { left, top } = stage.getBoundingClientRect();
  return {
    x: camera.x + (clientX - left - camera.width / 2) / camera.scale,
    y: camera.y + (clientY - top - camera.height / 2) / camera.scale,
  };
}

/** @param {Point} point */
export function toScreen({ x, y }) {
  return {
    x: (x - camera.x) * camera.scale + camera.width / 2,
    y: (y - camera.y) * camera.scale + camera.height / 2,
  };
}

new ResizeObserver(() => {
  move({ width: Math.max(1, stage.clientWidth), height: Math.max(1, stage.clientHeight) });
  setHome(home);
}).observe(stage);
