// The buttons that run the game.

import { find, isShortcut, setText } from "../dom.js";
import { on, state } from "../state.js";
import { control } from "./status.js";

const STATES = {
  initialized: "Ready",
  running: "Running",
  paused: "Paused",
  stopped: "Stopped",
  over: "Game over",
  finished: "Game over",
};

const [run, step, undo, resign] = ["run", "step", "undo", "resign"].map((id) => find(id, HTMLButtonElement));
const speed = find("speed", HTMLSelectElement);

function show() {
  const { about, status, frame, seat } = state;
  if (!about || !status) return;
  const isLive = ["initialized", "running", "paused"].includes(status.state);
  document.title = `${about.name} · Tidemill`;
  setText(find("name", HTMLElement), about.name);
  setText(find("state", HTMLElement), STATES[status.state]);
  setText(run, status.state === "running" ? "Pause" : status.state === "paused" ? "Resume" : "Start");
  run.disabled = step.disabled = resign.disabled = !isLive;
  undo.disabled = !frame?.canUndo;
  undo.hidden = !about.isTurnBased || !seat;
  resign.hidden = !seat;
  if (![...speed.options].some(({ value }) => value === status.speed)) {
    speed.add(new Option(`${status.speed}×`, status.speed));
  }
  if (document.activeElement !== speed) speed.value = status.speed;
}

on("status", show);
on("frame", show);

run.onclick = () => control(state.status?.state === "running" ? "pause" : "start");
step.onclick = () => control("step");
speed.onchange = () => control("speed", { speed: speed.value });
undo.onclick = () => {
  state.ui = {};
  control("undo", { seat: state.seat });
};
resign.onclick = () => confirm("Resign this game?") && control("resign", { seat: state.seat });

const SHORTCUTS = new Map([
  ["p", run],
  [".", step],
  ["u", undo],
]);

// On the window, so that a view's own keys come first.
addEventListener("keydown", (event) => isShortcut(event) && SHORTCUTS.get(event.key)?.click());
