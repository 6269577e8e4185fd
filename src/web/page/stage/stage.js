// Paints the picture, with the preview under the pointer and a ring round the inspected entity.

import { find, sharpContext } from "../dom.js";
import { on, state } from "../state.js";
import { aim, showAreas } from "./areas.js";
import { camera, onCameraMove, stage, toScreen } from "./camera.js";
import { glide, setTargets } from "./glide.js";
import { paintShapes, paintStamp } from "./paint.js";

/** @import { Shape } from "../types.js" */

const canvas = find("canvas", HTMLCanvasElement);
let isDue = false;

/**
 * @param {Shape[]} shapes
 * @returns {Shape[]}
 */
function highlights(shapes) {
  const aimed = aim();
  if (aimed?.area.click?.at)
    return [{ kind: "rect", ...aimed.corner, width: 1, height: 1, stroke: "#ffffffb0" }];
  const stamp = shapes.find(
    (shape) => shape.kind === "stamp" && shape.entity && shape.entity === state.selected,
  );
  if (state.tab !== "inspector" || stamp?.kind !== "stamp") return [];
  const { x, y, size = 1 } = stamp;
  return [
    {
      kind: "rect",
      x,
      y,
      width: size,
      height: size,
      radius: size / 8,
      stroke: "#ff5fd2",
      thickness: 3 / camera.scale,
    },
  ];
}

function paint() {
  isDue = false;
  const { sprites } = state.picture;
  const { shapes, isGliding } = glide(state.picture.shapes);
  const [origin, aimed] = [toScreen({ x: 0, y: 0 }), aim()];
  const context = sharpContext(canvas, camera.width, camera.height);
  canvas.style.backgroundColor = state.picture.camera?.fill ?? "";
  context.transform(camera.scale, 0, 0, camera.scale, origin.x, origin.y);
  paintShapes(context, shapes, sprites);
  const hover = aimed?.area.hover;
  if (hover && hover.sprite in sprites) paintStamp(context, hover, aimed.corner, sprites);
  paintShapes(context, highlights(shapes), sprites);
  if (isGliding) repaint();
}

function repaint() {
  if (!isDue) requestAnimationFrame(paint);
  isDue = true;
}

function rearrange() {
  showAreas();
  repaint();
}

on("game", () => setTargets([], 1));
on("frame", () => {
  setTargets(state.picture.shapes, Number(state.status?.speed) || Infinity);
  rearrange();
});
on("selected", repaint);
on("tab", repaint);
onCameraMove(rearrange);
stage.addEventListener("aim", repaint);
