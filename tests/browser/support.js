// Starts the debug binary, or the one that TIDEMILL names, and opens its page in the Chromium on PATH.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const ROOT = join(import.meta.dirname, "../..");
const BINARY = resolve(process.env.TIDEMILL ?? join(ROOT, "target/debug/tidemill"));
const PATIENCE = 30_000;
const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
];

let launching;
after(async () => (await launching)?.close());

function browser() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(executablePath, "install chromium, or name it in CHROMIUM");
  return (launching ??= chromium.launch({ executablePath, args: ["--disable-gpu", ...OFFLINE] }));
}

export function tidemill(...args) {
  return execFileSync(BINARY, args, { cwd: ROOT, encoding: "utf8" });
}

/** A copy of a mod under `mods/` that the test may edit. */
export function copyMod(t, name) {
  const folder = mkdtempSync(join(tmpdir(), "tidemill-"));
  t.after(() => rmSync(folder, { recursive: true }));
  cpSync(join(import.meta.dirname, "mods", name), join(folder, name), { recursive: true });
  return join(folder, name);
}

export async function serve(t, ...args) {
  const server = spawn(BINARY, ["play", ...args], { cwd: ROOT });
  let errors = "";
  server.stderr.on("data", (text) => (errors += text));
  t.after(() => server.kill());
  const lines = createInterface(server.stdout);
  const [address] = await Promise.race([once(lines, "line"), once(server, "close")]);
  assert.match(String(address), /^http:/, errors);
  const call = async (name, details) => {
    const response = await fetch(`${address}api`, {
      method: "POST",
      body: JSON.stringify({ do: name, ...details }),
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  return { address, call, stderr: () => errors };
}

/** The test fails if the page raises an error or breaks its content security policy. */
export async function play(t, ...args) {
  const server = await serve(t, ...args);
  const page = await (
    await browser()
  ).newPage({ viewport: { width: 1100, height: 700 }, reducedMotion: "reduce" });
  const faults = [];
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(server.address);
  const button = (name) => page.getByRole("button", { name, exact: typeof name === "string" }).first();
  return {
    ...server,
    page,
    button,
    press: (name) => button(name).click(),
    sees: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),
    download: async (name) =>
      (await Promise.all([page.waitForEvent("download"), button(name).click()]))[0].path(),
  };
}

export async function until(holds) {
  const deadline = Date.now() + PATIENCE;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `never came true: ${holds}`);
    await sleep(50);
  }
}
