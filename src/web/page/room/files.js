// Saves and replays travel as downloads and uploads, so the page never names a path.

import { find, make } from "../dom.js";
import { request } from "../server.js";
import { state } from "../state.js";
import { complain, toast } from "./notices.js";
import { refreshStatus } from "./status.js";

const MOST_SAVE_MEBIBYTES = 256;

/** @param {"save" | "replay"} kind */
async function download(kind) {
  const href = URL.createObjectURL(await (await request(kind)).blob());
  make("a", { href, download: `${state.about?.name}-${state.status?.tick}.${kind}` }).click();
  URL.revokeObjectURL(href);
}

const file = find("file", HTMLInputElement);

find("save", HTMLElement).onclick = () => download("save").catch(complain);
find("replay", HTMLElement).onclick = () => download("replay").catch(complain);
find("load", HTMLElement).onclick = () => file.click();

file.onchange = async () => {
  const chosen = file.files?.[0];
  if (chosen && chosen.size > MOST_SAVE_MEBIBYTES * 2 ** 20) {
    toast(`The page loads saves of up to ${MOST_SAVE_MEBIBYTES} MiB.`);
  } else if (chosen) {
    toast(`Loading ${chosen.name}…`);
    await request("load", chosen).then(() => toast(""), complain);
    refreshStatus();
  }
  file.value = "";
};
