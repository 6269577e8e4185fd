// The live fields of the selected entity. State can be edited; config shows where it came from.

import { find, make, sync, words } from "../dom.js";
import { toast } from "../room/notices.js";
import { control } from "../room/status.js";
import { callPatiently } from "../server.js";
import { on, poll, state } from "../state.js";
import { showHistory } from "./history.js";

/** @import { Entity, Field } from "../types.js" */

const REFRESH_MILLISECONDS = 250;

const box = find("entity", HTMLElement);

/**
 * A text field takes what is typed. Any other takes JSON, or else a bare word such as an enum's value.
 * @param {string} typed
 * @param {Field} field
 */
function parse(typed, { type }) {
  if (type === "text") return typed;
  try {
    return JSON.parse(typed || "null");
  } catch {
    return typed;
  }
}

/**
 * @param {number} id
 * @param {string} component
 * @param {Field} field
 */
function editor(id, component, field) {
  const input = make("input", {
    ariaLabel: `${component}.${field.name}`,
    name: field.name,
    spellcheck: false,
  });
  input.onkeydown = async ({ key }) => {
    if (key === "Enter")
      await control("edit", { id, component, field: field.name, value: parse(input.value, field) });
    if (key === "Escape") toast("");
    if (key === "Enter" || key === "Escape") {
      input.blur();
      refresh();
    }
  };
  return input;
}

/**
 * @param {number} id
 * @param {Entity} entity
 */
function show(id, { isAlive, template, place, components }) {
  const title = id === 0 ? "Resources" : `${template ?? "entity"} #${id}`;
  // The values of state are left out, so that an input outlives their changes.
  const layout = components.map(({ name, doc, fields }) => ({
    name,
    doc,
    fields: fields.map((field) => (field.origin ? field : { ...field, value: null })),
  }));
  sync(box, [{ id, title, place, isAlive, layout }], () =>
    make(
      "div",
      {},
      make("h2", {}, title),
      make("p", { className: "quiet" }, isAlive ? (place ?? "") : "It has been despawned."),
      ...layout.flatMap(({ name, doc, fields }) => [
        make("h3", { title: doc }, name),
        ...fields.map((field) =>
          make(
            "div",
            { className: "field" },
            make("span", { title: `${field.type}\n${field.doc}` }, field.name),
            field.origin ? make("code", {}, words(field.value)) : editor(id, name, field),
            field.origin ? make("small", { className: "quiet" }, field.origin) : "",
          ),
        ),
      ]),
    ),
  );
  const editable = components.flatMap(({ fields }) => fields.filter((field) => !field.origin));
  box.querySelectorAll("input").forEach((input, index) => {
    if (input !== document.activeElement) input.value = words(editable[index].value);
  });
}

const refresh = poll(
  async () => {
    const id = state.selected;
    if (id === undefined) {
      box.replaceChildren();
      showHistory([]);
    } else if (state.tab === "inspector") {
      const entity = await callPatiently("entity", () => ({ id }));
      if (entity.problem) box.replaceChildren(make("pre", {}, entity.problem));
      else show(id, entity);
      showHistory(entity.history);
    }
  },
  () => REFRESH_MILLISECONDS,
);

on("selected", refresh);
