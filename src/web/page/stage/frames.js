// Fetches a picture whenever the game, the camera or the view's `ui` has changed, and carries out clicks.

import { complain, setProblem, toast } from "../room/notices.js";
import { refreshStatus } from "../room/status.js";
import { call, callPatiently } from "../server.js";
import { announce, on, poll, state } from "../state.js";
import { camera, fit, onCameraMove, setHome } from "./camera.js";

/** @import { Click, Frame, Point } from "../types.js" */

/** More than the screen is asked for, so that panning shows no gaps. */
const OVERSCAN = 1.3;
const IDLE_MILLISECONDS = 500;

let shownFor = "";
/** Counts the frames that came with a command. A frame that was asked for before one of them is stale. */
let commands = 0;

function viewer(ui = state.ui) {
  const [across, down] = [camera.width, camera.height].map(
    (pixels) => (OVERSCAN * pixels) / camera.scale / 2,
  );
  const visible = [camera.x - across, camera.y - down, camera.x + across, camera.y + down];
  return { seat: state.seat, ui, visible, scale: camera.scale };
}

/** @param {Frame} frame */
function show(frame) {
  state.frame = frame;
  state.picture = frame.picture ?? state.picture;
  setProblem("view", frame.problem);
  setHome(state.picture.camera);
  announce("frame");
}

const refresh = poll(
  async () => {
    if (!state.status) return;
    const { game, tick, changes } = state.status;
    const [wanted, commandsBefore] = [JSON.stringify([game, tick, changes, viewer()]), commands];
    if (wanted === shownFor) return;
    const frame = await callPatiently("frame", () => ({ viewer: viewer() }));
    if (commands !== commandsBefore || game !== state.status.game) return;
    shownFor = wanted;
    show(frame);
  },
  () => IDLE_MILLISECONDS,
);

on("status", refresh);
on("game", fit);
onCameraMove(refresh);

/**
 * @param {Click} click
 * @param {Point} [cell]
 */
export async function perform({ command, args, ui, at }, cell) {
  const place = at && cell ? { [at[0]]: cell.x, [at[1]]: cell.y } : {};
  toast("");
  if (!command) {
    state.ui = { ...(ui ?? state.ui), ...place };
    refresh();
  } else if (!state.seat) {
    toast("No human plays in this game.");
  } else {
    const details = { seat: state.seat, name: command, args: { ...args, ...place }, viewer: viewer(ui) };
    const answer = await call("command", details).catch(complain);
    if (answer?.frame) {
      state.ui = ui ?? state.ui;
      commands += 1;
      show(answer.frame);
    } else if (answer) {
      toast(answer.refusal);
    }
    refreshStatus();
  }
}
