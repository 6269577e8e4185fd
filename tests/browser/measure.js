// Prints what an open page costs a game at full speed, and how it copes with 100,000 entities.

import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { play, serve, until } from "./support.js";

const ROUNDS = 5;
const ISLANDS = ["islands", "--players", "builder,trader,builder", "--speed", "max"];

async function secondsOf(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

async function playOut({ call }) {
  await call("start");
  while ((await call("status")).state === "running") await sleep(20);
}

test("a whole game of islands", async (t) => {
  const times = { closed: [], open: [] };
  for (let round = 0; round < ROUNDS; round++) {
    await t.test("closed", async (t) => {
      const game = await serve(t, ...ISLANDS);
      times.closed.push(await secondsOf(() => playOut(game)));
    });
    await t.test("open", async (t) => {
      const game = await play(t, ...ISLANDS);
      await game.sees("#panel", "Standings");
      times.open.push(await secondsOf(() => playOut(game)));
    });
  }
  const [closed, open] = [times.closed, times.open].map((list) => list.sort((a, b) => a - b)[ROUNDS >> 1]);
  t.diagnostic(JSON.stringify(times));
  t.diagnostic(
    `medians: ${closed.toFixed(2)} s closed, ${open.toFixed(2)} s open, ${(100 - (100 * closed) / open).toFixed(1)}% lost`,
  );
});

test("100,000 moving entities in real time", async (t) => {
  const { page, call, press, sees } = await play(t, "tests/browser/mods/crowd", "--start");
  await sees("#panel", "walker");
  let pictures = 0;
  page.on("response", (response) => (pictures += Number(response.headers()["content-length"] > 10_000)));
  const { tick } = await call("status");
  const seconds = await secondsOf(() => until(async () => (await call("status")).tick >= tick + 100));
  t.diagnostic(
    `${(100 / seconds).toFixed(1)} of 20 ticks a second, ${(pictures / seconds).toFixed(1)} pictures a second`,
  );
  await press("Inspector");
  const search = await secondsOf(async () => {
    await page.getByLabel("Search entities").fill("leader");
    await sees("#total", /^5 found/);
  });
  t.diagnostic(`a search takes ${search.toFixed(2)} s`);
});
