// Follows the playroom's status, which is answered even while an engine thinks.

import { call } from "../server.js";
import { announce, BLANK, poll, select, state } from "../state.js";
import { complain, reasonOf, setProblem, toast } from "./notices.js";

/** @import { Status } from "../types.js" */

const BRISK = 50;
const CALM = 150;

/** @param {number | null | undefined} seat */
export function isHuman(seat) {
  return state.about?.lineup.seats[(seat ?? 0) - 1]?.kind === "human";
}

/** @param {Status} status */
async function takeIn(status) {
  const isNewGame = status.game !== state.status?.game;
  if (isNewGame || status.reloads !== state.status?.reloads) state.about = await call("about");
  state.status = status;
  if (isNewGame) {
    const seat = state.about?.lineup.seats.map((_, index) => index + 1).find(isHuman);
    Object.assign(state, { seat, ui: {}, picture: BLANK, frame: undefined });
    select(undefined);
    announce("game");
  }
  if (status.turn && isHuman(status.turn)) state.seat = status.turn;
  setProblem("game", status.problem);
  announce("status");
}

export const refreshStatus = poll(
  async () => {
    try {
      await takeIn(await call("status"));
      setProblem("server", null);
    } catch (error) {
      setProblem("server", `The game does not answer. Is tidemill play still running?\n${reasonOf(error)}`);
    }
  },
  () =>
    state.status?.state === "running" && state.status.speed !== "max" && !state.status.turn ? BRISK : CALM,
);

/**
 * Asks the playroom to do something, and shows its reason if it will not.
 * @param {string} name
 * @param {object} [details]
 */
export async function control(name, details) {
  toast("");
  await call(name, details).catch(complain);
  refreshStatus();
}
