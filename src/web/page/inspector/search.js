// Finds entities by template, component or id.

import { find, make, setText, sync } from "../dom.js";
import { callPatiently } from "../server.js";
import { on, poll, select, state } from "../state.js";

const REFRESH_MILLISECONDS = 1000;

const input = find("search", HTMLInputElement);
/** @type {{ id: number, template?: string | number }[]} */
let found = [];

function show() {
  const items = found.map((entity) => ({ ...entity, isSelected: entity.id === state.selected }));
  sync(find("found", HTMLElement), items, ({ id, template, isSelected }) =>
    make(
      "button",
      { ariaPressed: String(isSelected), onclick: () => select(id) },
      `${template ?? "entity"} #${id}`,
    ),
  );
}

const refresh = poll(
  async () => {
    if (state.tab !== "inspector") return;
    const answer = await callPatiently("search", () => ({ text: input.value }));
    found = answer.found ?? [];
    const cut = answer.total > found.length ? `, ${found.length} shown` : "";
    const summary = answer.problem ?? `${answer.total.toLocaleString("en")} found${cut}. Or click the map.`;
    setText(find("total", HTMLElement), summary);
    show();
  },
  () => REFRESH_MILLISECONDS,
);

input.oninput = refresh;
on("tab", refresh);
on("selected", show);
find("resources", HTMLElement).onclick = () => select(0);
