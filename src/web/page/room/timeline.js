// Goes back to an earlier tick when its handle is let go.

import { counted, find, setText } from "../dom.js";
import { on, state } from "../state.js";
import { control } from "./status.js";

const slider = find("timeline", HTMLInputElement);
const label = find("tick", HTMLElement);
let isHeld = false;

on("status", () => {
  if (isHeld || !state.status) return;
  const { tick } = state.status;
  Object.assign(slider, { min: state.frame?.firstTick ?? 0, max: tick, value: tick });
  setText(label, `Tick ${tick.toLocaleString("en")}`);
});

on("frame", () =>
  setText(find("entities", HTMLElement), counted(state.frame?.entities ?? 0, "entity", "entities")),
);

slider.oninput = () => {
  isHeld = true;
  setText(label, `Back to ${slider.valueAsNumber.toLocaleString("en")}`);
};

// A handle that is put back where it was fires no `change`.
slider.onpointerup = () => (isHeld &&= slider.value !== slider.max);

slider.onchange = async () => {
  state.ui = {};
  setText(label, "Going back…");
  await control("rewind", { tick: slider.valueAsNumber });
  isHeld = false;
};
