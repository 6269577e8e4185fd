import assert from "node:assert/strict";
import { test } from "node:test";
import { play, until } from "./support.js";

test("chess: moves against an engine, a refusal, undo and resignation", async (t) => {
  const { page, press, sees, button } = await play(t, "chess", "--players", "human,search", "--nodes", "500");
  await press("e2, white pawn");
  await button("e3, legal move").waitFor();
  await press("e5");
  await sees("#toast", /pawn/);
  await press("e4, legal move");
  await sees("#tick", "Tick 2");
  await sees("#seats", /depth \d+, \d+ nodes/);
  await press("g1, white knight");
  await press("f3, legal move");
  await sees("#tick", "Tick 4");
  await sees("#panel", /1\.e4.+2\.Nf3/);

  await press("Undo");
  await button("g1, white knight").waitFor();
  await sees("#tick", "Tick 2");
  assert.doesNotMatch(await page.textContent("#panel"), /Nf3/);

  page.once("dialog", (dialog) => dialog.accept());
  await press("Resign");
  await sees("#result", "search 2 wins");
});

test("chess: a new game with names, a clock and a position, and a promotion by keyboard", async (t) => {
  const { page, press, sees, button } = await play(t, "chess");
  await button("e2, white pawn").waitFor();
  await press("New game");
  await page.getByLabel("Seat 1 name").fill("Ivory");
  await page.getByLabel("Seat 2 player").selectOption("human");
  await page.getByLabel("Clock").fill("600");
  await page.getByLabel("fen").fill("nonsense");
  await press("Start game");
  await sees("#setup-problem", "setting fen");
  await page.getByLabel("fen").fill("7k/P6p/8/8/8/8/8/K7 w - - 0 1");
  await press("Start game");
  await sees("#seats", /Ivory.*9:\d\d.*10:00/);
  for (const name of ["a7, white pawn", "a8, legal move", "Promote to knight"])
    await button(name).press("Enter");
  await sees("#panel", "a8=N");
});

test("tiles: a turned tile, a meeple, and a save that loads again", async (t) => {
  const { page, press, sees, button, download } = await play(t, "tiles", "--set", "deck=UEE");
  await button("Rotate").waitFor();
  const icon = () => page.locator("#panel canvas").evaluate((canvas) => canvas.toDataURL());
  const upright = await icon();
  await page.keyboard.press("r");
  await until(async () => (await icon()) !== upright);
  await press("Place at 1, 0");
  const save = await download("Save");
  await press(/^Meeple on the road/);
  await sees("#panel tr", /Player 16/);

  await page.locator("#file").setInputFiles(save);
  await sees("#panel tr", /Player 17/);
  await press("No meeple");
  await press(/^Place at/);
  await press("No meeple");
  await sees("#panel", "Final statistics");
});

test("islands: the sea is refused, and a hut is built and paid for", async (t) => {
  const { page, press, sees, button } = await play(t, "islands", "--players", "human,none");
  await sees("#panel", /gold5000/);
  await press("Hut");
  await button("Build: Hut").waitFor();
  const { x, y, width, height } = await page.locator("#stage").boundingBox();
  await page.mouse.click(x + width / 2 - height * 0.46, y + height * 0.04);
  await sees("#toast", "the ground there is not free");
  await page.mouse.click(x + width / 2, y + height / 2);
  await sees("#panel", /gold4960/);
  await page.keyboard.press("Escape");
  await button(/^Hut #/).waitFor();
});

test("islands: an offer is made, changed and cleared", async (t) => {
  const { press, button } = await play(t, "islands", "--players", "human,none");
  await press("Slot 2: no offer");
  for (const [choice, offer] of [
    ["tools", "buy tools up to 0"],
    ["Higher", "buy tools up to 10"],
    ["Sell", "sell tools down to 10"],
    ["Clear", "no offer"],
  ]) {
    await press(choice);
    await button(`Slot 2: ${offer}`).waitFor();
  }
});

test("garden: crops ripen", async (t) => {
  const { page, press, sees } = await play(t, "garden");
  await sees("#panel", "Seeds10");
  await page.getByLabel("Speed").selectOption("max");
  await press("Start");
  await sees("#panel", "Ripe10");
});

test("of more areas than the limit, the last can be clicked", async (t) => {
  const { page, sees } = await play(t, "tests/browser/mods/board");
  await sees("#panel", "Chosen: none");
  const labels = await page.locator("#areas button").evaluateAll((all) => all.map((one) => one.ariaLabel));
  assert.deepEqual([labels.length, labels[0], labels.at(-1)], [2000, "Cell 501", "Cell 2500"]);
  await page.locator('#areas [aria-label="Cell 501"]').click();
  await sees("#panel", "Chosen: 501");
});
