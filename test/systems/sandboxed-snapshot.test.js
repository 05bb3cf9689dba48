import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { offer } from "../../src/runtime/source-offers.ts";
import { acceptSnapshots } from "../../src/runtime/sources.ts";
import { BIN, open } from "../support/project.js";

/** Makes the user's state read-only to one process, as a sandbox does. */
const READ_ONLY_STATE = `
const fs = require("node:fs");
for (const name of ["accessSync", "mkdirSync", "copyFileSync", "renameSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (!args.some((arg) => String(arg).startsWith(process.env.XDG_STATE_HOME))) return real(...args);
    throw Object.assign(new Error("EROFS: read-only file system"), { code: "EROFS" });
  };
}`;

/** A site, and the proxy that is the one way to it. Only allowed.invalid is let through. */
async function startProxy(t) {
  const server = createServer((_, response) => response.setHeader("content-type", "text/plain").end("A whole page."));
  server.on("connect", ({ url }, socket) => {
    socket.on("error", () => {});
    if (url !== "allowed.invalid:80") return socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(server.address().port, "127.0.0.1")).pipe(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

test("a snapshot in a sandbox goes through its proxy, and the driver records what is sound", async (t) => {
  const session = await open({ mode: "research" });
  const proxy = await startProxy(t);
  session.write(
    "sandbox.cjs",
    `${READ_ONLY_STATE}\nrequire("node:dns/promises").lookup = () => Promise.reject({ code: "EAI_AGAIN" });`,
  );
  const options = { cwd: session.root, env: { ...session.env, SANDBOX_RUNTIME: "1", HTTPS_PROXY: proxy } };
  const args = ["--require", join(session.root, "sandbox.cjs"), BIN, "snapshot"];
  const snapshot = (url) =>
    new Promise((done) => execFile(process.execPath, [...args, url], options, (_, out, errors) => done(out + errors)));

  session.write(session.file("offer-early.tmp"), JSON.stringify({ location: "http://early.invalid/", reason: "no" }));
  t.after(acceptSnapshots(session.place));
  const [allowed, other, local] = await Promise.all(
    ["http://allowed.invalid/a", "http://other.invalid/", proxy].map(snapshot),
  );
  const [, copy] = /cite it as S1: (.*)/.exec(allowed) ?? assert.fail(allowed);
  assert.match(session.read(copy), /A whole page/);
  assert.match(other, /sandbox does not allow that site/);
  assert.match(local, /loopback address/);

  const path = copy.slice(session.file("").length);
  await offer(session.place, { location: "http://allowed.invalid/b", text: { path, hash: "of other text" } });
  const { sources, failedSources } = session.state();
  assert.deepEqual([Object.keys(sources), failedSources.length], [["S1"], 2]);
});
