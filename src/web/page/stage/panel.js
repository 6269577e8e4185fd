// The view's headings, notes, tables and buttons.

import { dot, find, isShortcut, make, sharpContext, sync, words } from "../dom.js";
import { on, state } from "../state.js";
import { perform } from "./frames.js";
import { paintStamp } from "./paint.js";

/** @import { Button, PanelItem, Table } from "../types.js" */

const ICON_PIXELS = 40;

const panel = find("panel", HTMLElement);

/** @param {Button} item */
function button({ text, click, hint, key, selected, disabled, sprite, color, rotation }) {
  const title = [hint, key && `Key: ${key.toUpperCase()}`].filter(Boolean).join("\n");
  const element = make("button", { title, disabled: Boolean(disabled) }, words(text));
  element.onclick = () => click && perform(click);
  if (selected !== undefined) element.ariaPressed = String(selected);
  if (sprite) {
    const icon = make("canvas");
    const look = { sprite, color, rotation, size: ICON_PIXELS };
    paintStamp(sharpContext(icon, ICON_PIXELS, ICON_PIXELS), look, { x: 0, y: 0 }, state.picture.sprites);
    element.className = "pictured";
    element.prepend(icon);
  }
  return element;
}

/** @param {Table} item */
function table({ columns, rows }) {
  /** @type {(tag: "th" | "td", cells: unknown[]) => HTMLElement} */
  const row = (tag, cells) => {
    const classOf = (/** @type {number} */ column) => (typeof rows[0]?.[column] === "number" ? "number" : "");
    return make(
      "tr",
      {},
      ...cells.map((cell, column) => make(tag, { className: classOf(column) }, words(cell))),
    );
  };
  const body = make("tbody");
  rows.forEach((cells) => body.append(row("td", cells)));
  return make(
    "div",
    { className: "rows" },
    make("table", {}, columns ? make("thead", {}, row("th", columns)) : "", body),
  );
}

/** @param {PanelItem} item */
function build(item) {
  if (item.kind === "button") return button(item);
  if (item.kind === "table") return table(item);
  return make(item.kind === "heading" ? "h2" : "p", {}, item.color ? dot(item.color) : "", words(item.text));
}

on("frame", () => {
  const { panel: items, sprites } = state.picture;
  const before = [...panel.children];
  // With its sprite, so that an icon follows an edit.
  const sources = items.map((item) => ({ item, icon: item.kind === "button" && sprites[item.sprite ?? ""] }));
  sync(panel, sources, ({ item }) => build(item));
  // A long table, such as a list of moves, shows its latest rows.
  [...panel.children].forEach((child, index) => {
    if (child !== before[index] && child.className === "rows") child.scrollTop = child.scrollHeight;
  });
});

document.addEventListener("keydown", (event) => {
  if (!isShortcut(event)) return;
  for (const item of state.picture.panel) {
    if (item.kind === "button" && item.key === event.key && item.click && !item.disabled) {
      event.preventDefault();
      perform(item.click);
    }
  }
});
