// Switches between the side panels.

import { find } from "../dom.js";
import { announce, state } from "../state.js";

const buttons = /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll("[data-tab]"));

for (const chosen of buttons) {
  chosen.onclick = () => {
    for (const button of buttons) {
      button.ariaPressed = String(button === chosen);
      find(button.dataset.tab ?? "", HTMLElement).hidden = button !== chosen;
    }
    state.tab = chosen.dataset.tab ?? "";
    announce("tab");
  };
}
