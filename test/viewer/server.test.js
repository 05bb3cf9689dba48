import assert from "node:assert/strict";
import { request } from "node:http";
import { test } from "node:test";
import { serve } from "../../src/viewer/server/index.ts";
import { open } from "../support/project.js";

/** Unlike fetch, this sends the path and the Host header as given. */
function ask(url, options = {}) {
  return new Promise((resolve, reject) => {
    request(url, { agent: false, ...options }, async (response) => {
      const body = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, body });
    })
      .on("error", reject)
      .end();
  });
}

async function served(t) {
  const session = await open();
  const { url, close } = await serve(session.place);
  t.after(close);
  return { session, url };
}

test("only the page is served, only to its own address, and only for reading", async (t) => {
  const { session, url } = await served(t);
  const { pathname, port } = new URL(url);
  const page = await ask(url);
  assert.match(page.body, /MARKER-7f3a/);
  assert.match(page.headers["content-security-policy"], /^default-src 'none';.* script-src 'sha256-[^' ]+'$/);
  const journal = session.file("journal.jsonl");
  const tails = [journal, `../${journal}`, "%2e%2e/%2e%2e/", "main/.."].map((tail) => pathname + tail);
  for (const path of ["/", "/main", `/${"0".repeat(32)}/`, `/${journal}`, ...tails])
    assert.equal((await ask(url, { path })).status, 404, path);
  assert.equal((await ask(url, { headers: { Host: `other.invalid:${port}` } })).status, 403);
  assert.equal((await ask(url, { method: "POST" })).status, 405);
  assert.equal((await ask(url.slice(0, -1))).headers.location, pathname);
});

test("the session is sent again only when its journal has changed", async (t) => {
  const { session, url } = await served(t);
  const headers = { "If-None-Match": (await ask(`${url}main`)).headers.etag };
  assert.equal((await ask(`${url}main`, { headers })).status, 304);
  await session.step();
  assert.equal((await ask(`${url}main`, { headers })).status, 200);
});

test("bad input gets a message that names the cause", async (t) => {
  const { session, url } = await served(t);
  const fails = (args, code, message) => {
    const result = session.cli(["view", ...args]);
    assert.match(result.stderr, message);
    assert.equal(result.code, code);
  };
  fails(["--port", new URL(url).port], 1, /^Port \d+ is in use/);
  fails(["--port", "70000"], 2, /from 1 to 65535/);
  fails(["--session", "../.."], 2, /^No session starts with/);
  fails(["--export", session.file("journal.jsonl")], 2, /holds the record itself/);
  fails(["--export", "."], 2, /is not a file/);

  session.write(session.file("journal.jsonl"), session.read(session.file("journal.jsonl")).replace("learn", "teach"));
  fails([], 1, /line 1 has been edited/);
  assert.match((await ask(url)).body, /line 1 has been edited/);
  session.remove(session.file(""));
  assert.match((await ask(url)).body, /journal.jsonl is missing/);
});

test("a viewer that nobody looks at closes by itself", { timeout: 120_000 }, async (t) => {
  const { closed, close } = await serve((await open()).place, { idleMs: 50 });
  t.after(close);
  assert.deepEqual(await closed, []);
});
