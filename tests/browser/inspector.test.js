import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { copyMod, play, tidemill, until } from "./support.js";

async function step({ press, sees }, from, to) {
  for (let tick = from + 1; tick <= to; tick++) {
    await press("Step");
    await sees("#tick", `Tick ${tick}`);
  }
}

test("an entity is found and edited, the replay holds, and the timeline goes back", async (t) => {
  const game = await play(t, copyMod(t, "beacon"));
  const { page, press, sees, download } = game;
  const heat = page.getByLabel("Lamp.heat");
  const shows = (value) => until(async () => (await heat.inputValue()) === value);
  await press("Inspector");
  await page.getByLabel("Search entities").fill("lam");
  await press("lamp #1");
  await sees("#entity .field", /gain2.*lamp\.yaml:3/);
  await sees("#entity .field", /shaderedthe default/);
  await step(game, 0, 2);
  await shows("4");
  await sees("#history", "system:warm Lamp.heat: 2 → 4");

  await heat.fill("warm");
  await heat.press("Enter");
  await sees("#toast", "a number");
  await heat.fill("100");
  await heat.press("Enter");
  await sees("#history", "4 → 100");
  await step(game, 2, 4);
  await shows("104");
  const replay = await download("Replay");
  assert.match(readFileSync(replay, "utf8"), /"debug"/);
  assert.match(tidemill("replay", replay), /tick 4/);

  const { x, y, width, height } = await page.getByLabel("Timeline").boundingBox();
  await page.mouse.move(x + width - 5, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 4, y + height / 2, { steps: 3 });
  await page.mouse.up();
  await sees("#tick", "Tick 1");
  await shows("2");

  await press("Timing");
  await press("Resume");
  await sees("#times", "system warm");
});

test("a script edit takes effect, and errors show their lines until they are mended", async (t) => {
  const folder = copyMod(t, "beacon");
  const game = await play(t, folder);
  const { page, sees } = game;
  const path = join(folder, "scripts/lamp.lua");
  const original = readFileSync(path, "utf8");
  const edit = (from, to) => writeFileSync(path, original.replace(from, to));
  await step(game, 0, 1);
  edit("lamp.heat + lamp.gain", "lamp.heat + + 1");
  await sees("#problem", /lamp\.lua:9[^]*lamp\.heat \+ \+ 1/);
  edit('text = "Heat "', 'txet = "Heat "');
  await sees("#problem", /txet[^]*lamp\.lua:21/);
  edit('"Heat "', '"Warmth "');
  await sees("#panel", "Warmth 2");
  await page.locator("#problem").waitFor({ state: "hidden" });
});

test("markup in a mod's name, a player's name, a view and a refusal stays text", async (t) => {
  const { page, press, sees } = await play(t, copyMod(t, "beacon"));
  await sees("h1", "<script>window.hacked = 1");
  await sees("#panel h2", "</script><script>");
  await press("New game");
  await page.getByLabel("Seat 1 name").fill("<img src=x onerror=window.hacked=1>");
  await press("Start game");
  await sees("#seats", "<img src=x");
  await press("Shout");
  await sees("#toast", "</script><script>");
  assert.equal(await page.locator("body script, img[src=x]").count(), 0);
  assert.equal(await page.evaluate(() => window.hacked), undefined);
});

test("a new sound plays, unless sound is off", async (t) => {
  const game = await play(t, copyMod(t, "beacon"));
  const { page, press, sees } = game;
  await sees("#panel", "Heat 0");
  await page.evaluate(() => {
    window.played = [];
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (when) {
      window.played.push(this.frequency.value);
      start.call(this, when);
    };
  });
  await press("Step");
  await sees("#panel", "Heat 2");
  await press("Sound");
  await press("Step");
  await sees("#panel", "Heat 4");
  assert.deepEqual(await page.evaluate(() => window.played), [440]);
});

test("100,000 entities without a view get a map that can be zoomed, clicked and searched", async (t) => {
  const { page, press, sees } = await play(t, copyMod(t, "crowd"), "--start");
  await sees("#panel", "walker: 99995");
  await press("Pause");
  await sees("#state", "Paused");
  const picture = () => page.locator("#canvas").evaluate((canvas) => canvas.toDataURL());
  const whole = await picture();
  await page.keyboard.press("+");
  await until(async () => (await picture()) !== whole);
  await press("Inspector");
  await page.locator("#stage").click();
  await sees("#entity", /walker #\d+.*Position/);
  await page.getByLabel("Search entities").fill("leader");
  await sees("#total", "5 found");
});
