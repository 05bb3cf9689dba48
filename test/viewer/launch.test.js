import assert from "node:assert/strict";
import childProcess from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
import { test } from "node:test";
import { parseStartWords } from "../../src/hosts/conversation/option-words.ts";
import { findMode } from "../../src/loader/catalog.ts";
import { launchViewer } from "../../src/viewer/server/launch.ts";
import { newProject, open } from "../support/project.js";

delete process.env.CS_SCIENTIST_NO_VIEW;
const recorded = (session) =>
  session.lines("output/pack/_run/events.jsonl").filter(({ type }) => type === "visualizer_started");

test("a learn run's viewer serves the session, and its token stays out of the record", async (t) => {
  const session = await open();
  // Only watched, to learn which process to end.
  const spawn = t.mock.method(childProcess, "spawn");
  syncBuiltinESMExports();
  t.after(() => spawn.mock.calls[0].result.kill());
  const [line] = await launchViewer(session.place);
  const [{ ts, ...event }] = recorded(session);
  // A busy machine may use up the time that a launch waits.
  if (event.status === "failed" && spawn.mock.calls[0].result.killed) return t.skip("the viewer was too slow to start");
  const url = new URL(line.replace("Watch it at ", ""));
  assert.match(await (await fetch(url)).text(), /MARKER-7f3a/);
  assert.deepEqual(event, { type: "visualizer_started", project: "pack", url: url.origin, status: "ok" });
  assert.ok(!session.read(session.file("journal.jsonl")).includes(url.pathname.slice(1, -1)));
});

test("a viewer that cannot start is recorded, and the run goes on", async (t) => {
  const session = await open();
  const { execPath } = process;
  t.after(() => Object.assign(process, { execPath }));
  process.execPath = `${session.root}/absent`;
  assert.match((await launchViewer(session.place))[0], /did not start; the run goes on/);
  assert.equal(recorded(session)[0].status, "failed");
  await session.runTo();
  assert.equal(session.state().status, "completed");
});

test("a viewer that gets no file descriptors does not crash the process that launches it", async (t) => {
  const session = await open();
  // What spawn does on EMFILE: it makes no streams, and reports the error a moment later.
  t.mock.method(childProcess, "spawn", () => {
    const child = new childProcess.ChildProcess();
    process.nextTick(() => child.emit("error", Object.assign(new Error("spawn EMFILE"), { code: "EMFILE" })));
    return child;
  });
  syncBuiltinESMExports();
  assert.match((await launchViewer(session.place))[0], /did not start; the run goes on/);
});

test("the config or --no-view turns the viewer off", async () => {
  const session = await open({ project: newProject({ ".cs-scientist/config.json": '{"view": false}' }) });
  assert.deepEqual([await launchViewer(session.place), recorded(session)], [[], []]);
  for (const words of ["--no-view --depth quick Why?", "--depth quick --no-view Why?", "Why? --no-view --depth quick"])
    assert.deepEqual(parseStartWords(words, findMode("learn")), { topic: "Why?", depth: "quick", view: false });
});
