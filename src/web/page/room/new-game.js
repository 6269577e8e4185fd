// The form for a new game.

import { find, make, words } from "../dom.js";
import { call } from "../server.js";
import { state } from "../state.js";
import { reasonOf } from "./notices.js";
import { control } from "./status.js";

/** @import { About, Lineup, Sitter } from "../types.js" */

const LONGEST_NAME = 40;

const dialog = find("setup", HTMLDialogElement);
const problem = find("setup-problem", HTMLElement);
const scenario = find("setup-scenario", HTMLSelectElement);
const [count, clock, nodes, seed] = ["count", "clock", "nodes", "seed"].map((id) =>
  find(`setup-${id}`, HTMLInputElement),
);

/** @type {Sitter[]} */
let seats = [];
/** @type {Map<string, string>} */
let settings = new Map();

/**
 * @param {string} kind
 * @param {number} index
 */
function usualName(kind, index) {
  return `${kind === "human" ? "Player" : kind} ${index + 1}`;
}

/**
 * @param {About} about
 * @param {number} index
 */
function seatRow(about, index) {
  const first = seats.at(-1)?.kind ?? "human";
  const usual = {
    kind: first,
    name: usualName(first, index),
    color: about.colors[index % about.colors.length],
  };
  const seat = (seats[index] ??= usual);
  const label = (/** @type {string} */ part) => `Seat ${index + 1} ${part}`;
  const kinds = ["human", ...about.engines, "none"].map(
    (kind) => new Option(kind, kind, false, kind === seat.kind),
  );
  const kind = make("select", { ariaLabel: label("player") }, ...kinds);
  const name = make("input", {
    ariaLabel: label("name"),
    value: seat.name,
    maxLength: LONGEST_NAME,
    required: true,
  });
  const color = make("input", { ariaLabel: label("colour"), type: "color", value: seat.color });
  const onchange = () => {
    if (name.value === usualName(seat.kind, index)) name.value = usualName(kind.value, index);
    Object.assign(seat, { kind: kind.value, name: name.value, color: color.value });
  };
  return make("div", { className: "group", onchange }, color, name, kind);
}

/** @param {About} about */
function showSeats(about) {
  const rows = Array.from({ length: count.valueAsNumber }, (_, index) => seatRow(about, index));
  find("setup-seats", HTMLElement).replaceChildren(...rows);
}

/** @param {[string, unknown]} setting */
function settingRow([key, value]) {
  const input = make("input", { value: words(value) });
  input.onchange = () => {
    // The later of two overrides wins.
    settings.delete(key);
    settings.set(key, input.value);
  };
  return make("label", {}, key, input);
}

/** @param {About} about */
function open(about) {
  const { lineup } = about;
  seats = structuredClone(lineup.seats);
  settings = new Map(lineup.settings);
  Object.assign(count, { min: about.minSeats, max: about.maxSeats, value: seats.length });
  count.oninput = () => count.validity.valid && showSeats(about);
  [clock.value, nodes.value, seed.value] = [lineup.clock, String(lineup.nodes ?? ""), lineup.seed];
  const others = about.scenarios.filter((name) => name !== "default");
  scenario.replaceChildren(new Option("default", ""), ...others.map((name) => new Option(name)));
  scenario.selectedIndex = others.indexOf(lineup.scenario ?? "") + 1;
  /** @type {[HTMLElement, boolean][]} */
  const optional = [
    [count, about.minSeats < about.maxSeats],
    [clock, about.isTurnBased],
    [scenario, others.length > 0],
  ];
  for (const [input, applies] of optional) input.parentElement?.toggleAttribute("hidden", !applies);
  find("setup-players", HTMLElement).hidden = !about.hasCommands;
  find("setup-settings", HTMLElement).replaceChildren(
    ...Object.entries(about.settings ?? {}).map(settingRow),
  );
  showSeats(about);
  problem.hidden = true;
  dialog.showModal();
}

find("new", HTMLElement).onclick = () => state.about && open(state.about);
find("setup-cancel", HTMLElement).onclick = () => dialog.close();

find("setup-form", HTMLFormElement).onsubmit = async (event) => {
  event.preventDefault();
  /** @type {Lineup} */
  const lineup = {
    seats: seats.slice(0, count.valueAsNumber),
    seed: seed.value,
    settings: [...settings],
    scenario: scenario.value || null,
    clock: clock.value,
    nodes: nodes.value ? nodes.valueAsNumber : null,
  };
  try {
    await call("new_game", { lineup });
    await control("start");
    dialog.close();
  } catch (error) {
    Object.assign(problem, { hidden: false, textContent: reasonOf(error) });
  }
};
