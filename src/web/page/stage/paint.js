// Draws shapes on a canvas.

import { make, words } from "../dom.js";

/** @import { Label, Look, Outline, Point, Shape, Sprites, Stamps } from "../types.js" */

const INK = "#e6ebf2";
/** Browsers round small fonts, so text is set at this size and scaled. */
const FONT_PIXELS = 64;
const LARGEST_BITMAP = 256;
const MOST_BITMAPS = 200;

/** @type {WeakMap<Outline, Path2D>} */
const paths = new WeakMap();
/** @type {Map<string, HTMLCanvasElement>} */
const bitmaps = new Map();

/** @param {Outline} shape */
function trace(shape) {
  const path = new Path2D(shape.kind === "path" ? shape.d : undefined);
  if (shape.kind === "rect") {
    path.roundRect(shape.x, shape.y, shape.width, shape.height, shape.radius ?? 0);
  } else if (shape.kind === "rects") {
    const { boxes } = shape;
    for (let at = 0; at < boxes.length; at += 4)
      path.rect(boxes[at], boxes[at + 1], boxes[at + 2], boxes[at + 3]);
  } else if (shape.kind === "circle") {
    path.arc(shape.x, shape.y, shape.radius, 0, 2 * Math.PI);
  } else if (shape.kind !== "path") {
    for (let at = 0; at < shape.points.length; at += 2) path.lineTo(shape.points[at], shape.points[at + 1]);
    if (shape.kind === "polygon") path.closePath();
  }
  paths.set(shape, path);
  return path;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Label} label
 * @param {boolean} hasStroke
 */
function write(context, { x, y, text, size = 1, align = "center" }, hasStroke) {
  const scale = size / FONT_PIXELS;
  context.save();
  context.transform(scale, 0, 0, scale, x, y);
  context.lineWidth /= scale;
  Object.assign(context, { font: `600 ${FONT_PIXELS}px system-ui, sans-serif`, textAlign: align });
  context.textBaseline = "middle";
  if (hasStroke) context.strokeText(words(text), 0, 0);
  context.fillText(words(text), 0, 0);
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shape[]} shapes
 * @param {Sprites} sprites
 * @param {string} [current] What the colour "current" stands for.
 */
export function paintShapes(context, shapes, sprites, current = INK) {
  const opacity = context.globalAlpha;
  const resolve = (/** @type {string} */ color) => (color === "current" ? current : color);
  context.lineJoin = context.lineCap = "round";
  for (const shape of shapes) {
    if (shape.kind === "stamp") {
      paintStamp(context, shape, shape, sprites);
    } else if (shape.kind === "stamps") {
      paintStamps(context, shape, sprites);
    } else {
      const stroke = shape.stroke ?? (shape.kind === "line" ? INK : undefined);
      context.globalAlpha = opacity * (shape.opacity ?? 1);
      context.fillStyle = resolve(shape.fill ?? INK);
      if (stroke) {
        context.strokeStyle = resolve(stroke);
        context.lineWidth = shape.thickness ?? (2 * devicePixelRatio) / pixelsPerUnit(context);
      }
      if (shape.kind === "text") {
        write(context, shape, Boolean(stroke));
      } else {
        const path = paths.get(shape) ?? trace(shape);
        if (shape.fill || !stroke) context.fill(path);
        if (stroke) context.stroke(path);
      }
      context.globalAlpha = opacity;
    }
  }
}

/** @param {CanvasRenderingContext2D} context */
function pixelsPerUnit(context) {
  const { a, b } = context.getTransform();
  return Math.hypot(a, b);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Look} look
 * @param {Point} corner
 * @param {Sprites} sprites
 */
export function paintStamp(context, { sprite, size = 1, rotation = 0, color, opacity = 1 }, corner, sprites) {
  const drawn = sprites[sprite];
  context.save();
  context.globalAlpha *= opacity;
  context.translate(corner.x + size / 2, corner.y + size / 2);
  context.rotate((rotation * Math.PI) / 180);
  context.scale(size / drawn.size, size / drawn.size);
  context.translate(-drawn.size / 2, -drawn.size / 2);
  paintShapes(context, drawn.shapes, sprites, color);
  context.restore();
}

/**
 * The sprite with half its size to spare on every side, for what sticks out of its square.
 * @param {Look} look
 * @param {number} pixels
 * @param {Sprites} sprites
 */
function bitmapOf({ sprite, rotation, color }, pixels, sprites) {
  const key = JSON.stringify([sprites[sprite], rotation, color, pixels]);
  const known = bitmaps.get(key);
  if (known) return known;
  if (bitmaps.size >= MOST_BITMAPS) bitmaps.clear();
  const bitmap = make("canvas", { width: 2 * pixels, height: 2 * pixels });
  const context = /** @type {CanvasRenderingContext2D} */ (bitmap.getContext("2d"));
  paintStamp(context, { sprite, rotation, color, size: pixels }, { x: pixels / 2, y: pixels / 2 }, sprites);
  bitmaps.set(key, bitmap);
  return bitmap;
}

/**
 * Thousands of small copies are drawn from one bitmap.
 * @param {CanvasRenderingContext2D} context
 * @param {Stamps} stamps
 * @param {Sprites} sprites
 */
function paintStamps(context, stamps, sprites) {
  const { points, size = 1, opacity = 1 } = stamps;
  const { a: scale, e: left, f: top } = context.getTransform();
  const pixels = Math.max(1, Math.round(size * scale));
  if (pixels > LARGEST_BITMAP) {
    for (let at = 0; at < points.length; at += 2) {
      paintStamp(context, stamps, { x: points[at], y: points[at + 1] }, sprites);
    }
    return;
  }
  const bitmap = bitmapOf(stamps, pixels, sprites);
  const { width, height } = context.canvas;
  context.save();
  context.resetTransform();
  context.globalAlpha *= opacity;
  for (let at = 0; at < points.length; at += 2) {
    const x = Math.round(left + points[at] * scale - pixels / 2);
    const y = Math.round(top + points[at + 1] * scale - pixels / 2);
    if (x > -bitmap.width && x < width && y > -bitmap.height && y < height) context.drawImage(bitmap, x, y);
  }
  context.restore();
}
