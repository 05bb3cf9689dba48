import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { takeSnapshot } from "../src/evidence/sources/index.ts";
import { layOut } from "../src/evidence/sources/layout.ts";
import { MANUAL } from "../src/protocol/action.ts";
import { resume } from "../src/runtime/index.ts";
import { PLAN } from "./support/learn-agent.js";
import { makePdf, swollenPdf } from "./support/pdf.js";
import { BIN, newProject, open } from "./support/project.js";

const CONFIG = ".cs-scientist/config.json";
const limited = (limits) => open({ project: newProject({ [CONFIG]: JSON.stringify({ limits }) }) });
const readPdf = (pdf, timeoutMs) =>
  takeSnapshot(join(newProject({ "a.pdf": pdf }).root, "a.pdf"), { maxBytes: 1e6, timeoutMs, allowHosts: [] });

test("an answer on a pipe that stays open is refused, even if decoding shrinks it", async () => {
  const session = await limited({ topic_bytes: 1000 });
  await session.step((work) => Object.assign(work, { result: { status: "needs_input", question: "Which?" } }));
  const { id } = await session.due();
  const child = spawn(process.execPath, [BIN, "answer", id], { cwd: session.root, env: session.env, timeout: 60_000 });
  child.stdin.write(Buffer.from(`\ufeffa${"\r\n".repeat(1001)}`, "utf16le"));
  const [[said], [code]] = await Promise.all([once(child.stderr, "data"), once(child, "exit")]);
  assert.match(String(said), /over 1000 bytes.*limits\.topic_bytes/);
  assert.equal(code, 2);
  const atTheLimit = Buffer.from(`\ufeffa${"\r\n".repeat(998)}z`, "utf16le");
  assert.equal(session.cli(["answer", id], { input: atTheLimit }).code, 0);
  assert.equal(session.read(session.file(`actions/${id}/answer.md`)), `a${"\n".repeat(998)}z`);
});

test("a result, delivered file or reply that is too long gets in once the limit is raised", async () => {
  const long = (text) => text + " ".repeat(2001 - Buffer.byteLength(text));
  const changes = [
    (work) => Object.assign(work, { result: long(JSON.stringify(work.result)) }),
    ({ files }) => Object.assign(files, { [Object.keys(files)[0]]: long("# Plan") }),
    (work) => Object.assign(work, { reply: long(work.reply) }),
  ];
  for (const change of changes) {
    const session = await limited({ result_bytes: 2000 });
    if (change === changes.at(-1)) await session.step();
    assert.match((await session.step(change)).problems.join(), /over 2000 bytes.*limits\.result_bytes/);
    session.write(CONFIG, '{ "limits": { "result_bytes": 2001 } }');
    await resume(session.place, MANUAL);
    assert.deepEqual((await session.step(change)).problems, []);
  }
});

test("a result with 200,000 wrong items is refused like any other", async () => {
  const session = await open();
  const result = { ...PLAN, core_concepts: Array(200_000).fill(0) };
  const { problems, stillOpen } = await session.step((work) => Object.assign(work, { result }));
  assert.match(problems[0], /core_concepts\[0\]: Invalid input/);
  assert.ok(stillOpen && problems.length <= 20);
});

test("a PDF page that takes too much memory or time is refused by the limit's name", async () => {
  await assert.rejects(readPdf(swollenPdf(5e8), 120_000), /over 256 MiB of memory.*raise limits\.source_bytes/);
  const slow = makePdf([{ operators: "q Q ".repeat(1e6) }]);
  await assert.rejects(readPdf(slow, 50), /over 0\.05 s.*raise limits\.fetch_seconds/);
});

test("a text of many blocks keeps each of its lines", () => {
  const lines = Array.from({ length: 20_000 }, (_, at) => (at % 7 === 3 ? "" : `line ${at}`));
  assert.equal(layOut(lines.join(" \n")), lines.join("\n"));
});
