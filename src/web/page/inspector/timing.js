// Plots the time of the costliest systems, handlers and engines.

import { dot, find, make, sharpContext } from "../dom.js";
import { call } from "../server.js";
import { on, poll, state } from "../state.js";

const REFRESH_MILLISECONDS = 500;
const MOST_SAMPLES = 120;
const COLORS = ["#5fb3f9", "#f7b955", "#6fd08c", "#f2777a", "#b99af5", "#4fd1c5", "#f59ac8", "#c9d16a"];
const MOST_LISTED = 24;
const PADDING = 22;

const plot = find("plot", HTMLCanvasElement);
/** @type {Map<string, number>[]} Microseconds per tick, by task. */
let samples = [];

/** Each task's mean over the samples, the costliest first. */
function ranking() {
  /** @type {Map<string, number>} */
  const means = new Map();
  for (const sample of samples) {
    sample.forEach((micros, label) => means.set(label, (means.get(label) ?? 0) + micros / samples.length));
  }
  return [...means].sort((a, b) => b[1] - a[1]).slice(0, MOST_LISTED);
}

/** @param {string[]} labels */
function drawPlot(labels) {
  const { clientWidth: width, clientHeight: height } = plot;
  const context = sharpContext(plot, width, height);
  const lines = labels.map((label) => samples.map((sample) => sample.get(label) ?? 0));
  const most = Math.max(0.01, ...lines.flat());
  Object.assign(context, { fillStyle: "#98a6b8", font: "12px system-ui", lineWidth: 1.5, lineJoin: "round" });
  context.fillText(samples.length > 0 ? `${most.toFixed(1)} µs` : "Times appear while the game runs.", 8, 15);
  lines.forEach((line, index) => {
    context.strokeStyle = COLORS[index];
    context.beginPath();
    line.forEach((micros, at) => {
      context.lineTo(
        (at * width) / Math.max(1, line.length - 1),
        height - 4 - (micros / most) * (height - PADDING - 4),
      );
    });
    context.stroke();
  });
}

function show() {
  const ranked = ranking();
  drawPlot(ranked.slice(0, COLORS.length).map(([label]) => label));
  const rows = ranked.map(([label, mean], index) =>
    make(
      "tr",
      {},
      make("td", {}, dot(COLORS[index] ?? "transparent"), label.replaceAll("`", "")),
      make("td", { className: "number" }, mean.toFixed(2)),
    ),
  );
  find("times", HTMLElement).replaceChildren(make("table", {}, make("tbody", {}, ...rows)));
}

const refresh = poll(
  async () => {
    if (state.tab !== "timing") return;
    /** @type {{ ticks: number, tasks: { label: string, micros: number }[] } | null} */
    const profile = await call("timing");
    if (profile?.ticks) {
      const sample = new Map(profile.tasks.map(({ label, micros }) => [label, micros / profile.ticks]));
      samples = [...samples, sample].slice(-MOST_SAMPLES);
    }
    show();
  },
  () => REFRESH_MILLISECONDS,
);

on("tab", refresh);
on("game", () => (samples = []));
