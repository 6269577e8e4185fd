// Errors that stay over the page until they are mended, and refusals that fade.

import { find, setText } from "../dom.js";

const TOAST_MILLISECONDS = 5000;

const toastBox = find("toast", HTMLElement);
const problemBox = find("problem", HTMLElement);
const problems = { server: "", game: "", view: "" };
let toastTimer = 0;

/** @param {string} text Empty to clear it. */
export function toast(text) {
  toastBox.textContent = text;
  toastBox.hidden = !text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toastBox.hidden = true), TOAST_MILLISECONDS);
}

/** @param {unknown} error */
export function reasonOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
export function complain(error) {
  toast(reasonOf(error));
}

/**
 * @param {keyof typeof problems} source
 * @param {string | null | undefined} text
 */
export function setProblem(source, text) {
  problems[source] = text ?? "";
  const shown = problems.server || problems.game || problems.view;
  setText(find("problem-text", HTMLElement), shown);
  problemBox.hidden = !shown;
}
