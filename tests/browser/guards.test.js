// Every request here goes to the server that the test has started.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { test } from "node:test";
import { serve, until } from "./support.js";

const START = JSON.stringify({ do: "start" });
const VIEWER = { ui: {}, visible: [0, 0, 1000, 600], scale: 1 };

async function statusOf(address, headers = {}, body = undefined) {
  const sent = request(address, { method: body === undefined ? "GET" : "POST", headers, agent: false }).end(
    body,
  );
  const [response] = await once(sent, "response");
  response.destroy();
  return response.statusCode;
}

test("only the page's own host, origin and token are answered", async (t) => {
  const { address, call } = await serve(t, "garden");
  const { origin, port } = new URL(address);
  for (const path of ["/", "/api", "/main.js", "//api", `/${"0".repeat(32)}/api`]) {
    assert.equal(await statusOf(origin + path), 403, path);
    assert.equal(await statusOf(origin + path, {}, START), 403, path);
  }
  const strangers = [
    { host: `elsewhere.test:${port}` },
    { host: `127.0.0.1.elsewhere.test:${port}` },
    { host: "127.0.0.1" },
    { origin: "http://elsewhere.test" },
    { origin: "http://127.0.0.1" },
    { origin: "null" },
  ];
  for (const headers of strangers) {
    assert.equal(await statusOf(`${address}api`, headers, START), 403, JSON.stringify(headers));
    assert.equal(await statusOf(`${address}save`, headers), 403, JSON.stringify(headers));
  }
  assert.equal((await call("status")).state, "initialized");
  assert.equal(await statusOf(`${address}api`, { origin }, START), 200);
  assert.equal(await statusOf(address, { host: `localhost:${port}` }), 200);
  assert.equal(await statusOf(`${address}..%2fmod.rs`), 404);
  assert.match(
    (await fetch(address)).headers.get("content-security-policy"),
    /default-src 'none'.*frame-ancestors 'none'/,
  );
  assert.notEqual(new URL((await serve(t, "garden")).address).pathname, new URL(address).pathname);
});

test("large and malformed requests are refused, and the game stays as it was", async (t) => {
  const { address, call } = await serve(t, "chess");
  const { game } = await call("status");
  const padded = START.padEnd(64 * 1024 + 1);
  assert.equal(await statusOf(`${address}api`, {}, padded), 413);
  assert.equal(await statusOf(`${address}api`, { "transfer-encoding": "chunked" }, padded), 413);
  assert.equal(await statusOf(address, { padding: "x".repeat(8 * 1024) }), 431);
  assert.equal(await statusOf(`${address}load`, { "content-length": 2 ** 40 }, ""), 413);
  assert.equal(await statusOf(`${address}load`, {}, "not a save"), 400);
  for (const body of ["", "{", "[".repeat(50_000), '{"do":"eval"}', '{"do":"rewind","tick":-1}']) {
    assert.equal(await statusOf(`${address}api`, {}, body), 400, body.slice(0, 30));
  }
  const { lineup } = await call("about");
  const refusals = [
    ["rewind", { tick: 5 }, /not 5/],
    ["speed", { speed: "-1" }, /multiple of real time/],
    ["undo", { seat: 0 }, /no move/],
    ["resign", { seat: 9 }, /seat/],
    ["frame", { viewer: { ...VIEWER, scale: 0 } }, /scale/],
    ["edit", { id: 1, component: "Piece", field: 'square"] = 1 --', value: "a3" }, /field/],
    ["edit", { id: 1, component: "Piece", field: "kind", value: "queen" }, /config/],
    ["new_game", { lineup: { ...lineup, seed: "x" } }, /seed/],
    ["new_game", { lineup: { ...lineup, seats: lineup.seats.slice(1) } }, /2 players/],
    ["new_game", { lineup: { ...lineup, seats: [{ ...lineup.seats[0], name: "x".repeat(41) }] } }, /40 char/],
  ];
  for (const [name, details, reason] of refusals) await assert.rejects(call(name, details), reason);
  const status = await call("status");
  assert.deepEqual([status.game, status.state, status.tick], [game, "initialized", 0]);
});

test("a tab that stalls holds nothing up, and one that asks too often is told to wait", async (t) => {
  const { address, call } = await serve(t, "tests/browser/mods/crowd", "--speed", "max", "--start");
  const { port, host, pathname } = new URL(address);
  const opened = (text) => {
    const socket = connect(port, "127.0.0.1").pause();
    t.after(() => socket.destroy());
    socket.on("error", () => {}).write(text);
  };
  opened(`POST ${pathname}api HTTP/1.1\r\nHost: ${host}\r\nContent-Length: 100\r\n\r\n{`);
  opened(`GET ${pathname}save HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
  const { tick } = await call("status");
  await until(async () => (await call("status")).tick > tick + 100);
  const answers = await Promise.all(Array.from({ length: 8 }, () => call("frame", { viewer: VIEWER })));
  assert.ok(answers.some((answer) => answer.picture));
  assert.ok(answers.some((answer) => answer.wait > 0));
});

test("a tab that closes in the middle of a request is no error", async (t) => {
  const { address, call, stderr } = await serve(t, "garden");
  const { port, host, pathname } = new URL(address);
  // More than are served at once, so each must also give up its place.
  for (let tab = 0; tab < 200; tab++) {
    const socket = connect(port, "127.0.0.1");
    socket.write(`GET ${pathname} HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
    await once(socket, "data");
    socket.resetAndDestroy();
  }
  await call("status");
  assert.doesNotMatch(stderr(), /error/i);
});

test("a save holds the clocks", async (t) => {
  const timed = await serve(t, "chess", "--players", "first,first", "--clock", "9000+1000");
  await timed.call("step");
  const body = await (await fetch(`${timed.address}save`)).blob();
  const { address, call } = await serve(t, "chess");
  assert.ok((await fetch(`${address}load`, { method: "POST", body })).ok);
  const thousands = (await call("status")).players.map(({ seconds }) => Math.round(seconds / 1000));
  assert.deepEqual([thousands, (await call("about")).lineup.clock], [[10, 9], "9000+1000"]);
});
