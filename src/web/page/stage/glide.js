// Moves the stamps that name an entity smoothly from where the last picture had them.

/** @import { Point, Shape } from "../types.js" */
/** @typedef {{ from: Point, to: Point, since: number, until: number }} Journey */

const USUAL_MILLISECONDS = 180;
const wantsCalm = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Map<number, Journey>} An entity's first stamp leads, and its others keep their distance. */
let journeys = new Map();

/**
 * @param {Journey} journey
 * @param {number} now
 */
function along({ from, to, since, until }, now) {
  const share = now < until ? (now - since) / (until - since) : 1;
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/**
 * @param {Shape[]} shapes Of a new picture.
 * @param {number} speed The game's; at Infinity nothing glides.
 */
export function setTargets(shapes, speed) {
  const [earlier, now] = [journeys, performance.now()];
  journeys = new Map();
  if (speed === Infinity || wantsCalm.matches) return;
  for (const shape of shapes) {
    if (shape.kind !== "stamp" || !shape.entity || journeys.has(shape.entity)) continue;
    const last = earlier.get(shape.entity) ?? { from: shape, to: shape, since: 0, until: 0 };
    const hasMoved = last.to.x !== shape.x || last.to.y !== shape.y;
    const until = now + (shape.glide === undefined ? USUAL_MILLISECONDS : (1000 * shape.glide) / speed);
    journeys.set(shape.entity, hasMoved ? { from: along(last, now), to: shape, since: now, until } : last);
  }
}

/**
 * The shapes, each where it is at this moment, and whether any is still under way.
 * @param {Shape[]} targets
 */
export function glide(targets) {
  const now = performance.now();
  let isGliding = false;
  const shapes = targets.map((shape) => {
    if (shape.kind !== "stamp") return shape;
    const journey = journeys.get(shape.entity ?? 0);
    if (!journey || now >= journey.until) return shape;
    const { x, y } = along(journey, now);
    isGliding = true;
    return { ...shape, x: shape.x + x - journey.to.x, y: shape.y + y - journey.to.y };
  });
  return { shapes, isGliding };
}
