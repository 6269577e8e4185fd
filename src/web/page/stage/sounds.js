// Plays each `draw.sound` when its id first appears in a picture.

import { find } from "../dom.js";
import { on, state } from "../state.js";

/** @import { Sound } from "../types.js" */

const MOST_AT_ONCE = 4;
const MOST_NOTES = 32;
const SILENT = 0.0001;

const toggle = find("sound", HTMLElement);
/** @type {AudioContext | undefined} */
let audio;
/** @type {Map<Sound["id"], number> | undefined} When each sound of the last picture was played, in seconds. */
let heard;

/** @param {Sound} sound */
function play({ notes, seconds = 0.12, wave = "triangle", volume = 0.3 }) {
  const output = (audio ??= new AudioContext());
  notes.slice(0, MOST_NOTES).forEach((frequency, index) => {
    const start = output.currentTime + index * seconds;
    const [tone, loudness] = [new OscillatorNode(output, { type: wave, frequency }), new GainNode(output)];
    loudness.gain.setValueAtTime(Math.max(volume, SILENT), start);
    loudness.gain.exponentialRampToValueAtTime(SILENT, start + 2 * seconds);
    tone.connect(loudness).connect(output.destination);
    tone.start(start);
    tone.stop(start + 2 * seconds);
  });
}

on("game", () => (heard = undefined));

on("frame", () => {
  const [earlier, now] = [heard, performance.now() / 1000];
  const isRunning = state.status?.state === "running";
  /** @type {Sound[]} */
  const due = [];
  heard = new Map();
  for (const sound of state.picture.sounds) {
    // What the first picture holds happened before anyone listened.
    const last = earlier ? earlier.get(sound.id) : now;
    const isDue = last === undefined || (isRunning && now - last >= (sound.every ?? Infinity));
    heard.set(sound.id, isDue ? now : last);
    if (isDue) due.push(sound);
  }
  // Browsers keep a page silent until it has been used.
  if (toggle.ariaPressed === "true" && navigator.userActivation.hasBeenActive)
    due.slice(0, MOST_AT_ONCE).forEach(play);
});

toggle.onclick = () => (toggle.ariaPressed = String(toggle.ariaPressed !== "true"));
