// Who plays, whose turn it is, their clocks and thoughts, and the result.

import { counted, dot, find, make, setText, sync } from "../dom.js";
import { announce, on, state } from "../state.js";

/** @import { About, Sitter, Status } from "../types.js" */

/** @param {number} seconds */
function clockFace(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/**
 * @param {Sitter} sitter
 * @param {Status["players"][number]} player
 * @param {boolean} isOnMove
 */
function activity({ kind, name }, { isThinking, depth, nodes }, isOnMove) {
  if (kind === "human") return isOnMove ? "to move" : "";
  if (nodes > 0) return `${isThinking ? "thinking: " : ""}depth ${depth}, ${counted(nodes, "node", "nodes")}`;
  if (isThinking && isOnMove) return "thinking";
  if (kind === "none") return "empty";
  return name.startsWith(kind) ? "engine" : kind;
}

/**
 * @param {About} about
 * @param {Status} status
 */
function showSeats(about, status) {
  const rows = status.players.map((player, index) => {
    const [seat, sitter] = [index + 1, about.lineup.seats[index]];
    return {
      ...sitter,
      seat,
      isCurrent: seat === (about.isTurnBased ? status.turn : state.seat),
      doing: activity(sitter, player, seat === status.turn),
      clock: player.seconds === null ? "" : clockFace(player.seconds),
      canTake: sitter.kind === "human" && !about.isTurnBased && seat !== state.seat,
    };
  });
  sync(find("seats", HTMLElement), about.hasCommands ? rows : [], (row) => {
    const onclick = () => {
      Object.assign(state, { seat: row.seat, ui: {} });
      announce("status");
    };
    return make(
      "li",
      { ariaCurrent: String(row.isCurrent) },
      dot(row.color),
      make("strong", {}, row.name),
      make("span", { className: "quiet" }, row.doing),
      row.canTake ? make("button", { onclick }, "Play this seat") : make("time", {}, row.clock),
    );
  });
}

/**
 * @param {About} about
 * @param {NonNullable<Status["result"]>} result
 */
function verdict(about, { winners, reason }) {
  const names = winners.map((seat) => about.lineup.seats[seat - 1]?.name).join(" and ");
  const outcome = winners.length === 0 ? "No winner" : `${names} ${winners.length === 1 ? "wins" : "win"}`;
  return reason ? `${outcome}: ${reason}` : outcome;
}

on("status", () => {
  const { about, status } = state;
  if (!about || !status) return;
  showSeats(about, status);
  const banner = find("result", HTMLElement);
  banner.hidden = !status.result;
  setText(banner, status.result ? verdict(about, status.result) : "");
});
