// The selected entity's last records in the journal, the newest first.

import { find, make, sync, words } from "../dom.js";

/** @import { JournalRecord } from "../types.js" */

const LONGEST_VALUE = 80;

/** @param {unknown} value */
function brief(value) {
  const text = typeof value === "number" ? String(Number(value.toFixed(4))) : words(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

/** @param {JournalRecord} record */
function summary(record) {
  const change = (/** @type {string} */ field) =>
    `${record.component}.${field}: ${brief(record.old[field])} → ${brief(record.new[field])}`;
  const isListing = record.cause === "snapshot";
  switch (record.event) {
    case "c_replaced":
      return record.changed.map(change).join(", ");
    case "c_added":
      return `${isListing ? "had" : "gained"} ${record.component} ${brief(record.new)}`;
    case "c_removed":
      return `lost ${record.component}`;
    case "e_created":
      return isListing ? "followed from here" : "spawned";
    case "e_destroyed":
      return "despawned";
    case "log":
      return `${record.name} ${brief(record.data)}`;
    default:
      return record.event.replaceAll("_", " ");
  }
}

/** @param {JournalRecord[]} records */
export function showHistory(records) {
  const items = records.length > 0 ? [undefined, ...records.toReversed()] : [];
  sync(
    find("history", HTMLElement),
    items.map((record) => ({ record })),
    ({ record }) =>
      record
        ? make(
            "p",
            {},
            make("span", { className: "quiet" }, `${record.tick} ${record.cause} `),
            summary(record),
          )
        : make("h2", {}, "History"),
  );
}
