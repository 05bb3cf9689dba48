import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { next, repair } from "../../src/runtime/index.ts";
import { encodeLine, parseJournal } from "../../src/store/journal.ts";
import { peek } from "../../src/store/load.ts";
import { sessionStateFile } from "../../src/store/user-state.ts";
import { BIN, newProject, open } from "../support/project.js";

async function underWay() {
  const session = await open();
  await session.runTo("task01.evaluate");
  const path = session.file("journal.jsonl");
  return { session, path, journal: session.read(path) };
}

test("the checkpoint can be lost or damaged, and the journal gives the same state", async () => {
  const { session } = await underWay();
  const state = session.state();
  rmSync(sessionStateFile(session.place, "checkpoint.json"));
  assert.deepEqual(JSON.parse(JSON.stringify(session.state())), state);
});

test("half a line at the end, from a crash, is set aside and the session goes on", async () => {
  const { session, path, journal } = await underWay();
  session.write(path, `${journal}{"v":1,"seq":5,"at":"20`);
  const { notices } = await next(session.place);
  assert.match(session.read(/the file as found is (.+)\.$/.exec(notices[0])[1]), /"at":"20$/);
  await session.runTo();
  assert.equal(session.state().calls, 8);
});

test("a committed last line that was cut short is restored whole", async () => {
  const { session, path, journal } = await underWay();
  session.write(path, journal.slice(0, -200));
  await session.due();
  assert.ok(session.read(path).startsWith(journal));
  assert.equal(session.state().step, "task01.evaluate");
});

test("an edited, removed or swapped line is refused by its number", async () => {
  const { session, path, journal } = await underWay();
  const lines = journal.split("\n");
  for (const [changed, message] of [
    [journal.replace('"verdict":"PASS"', '"verdict":"FAIL"'), /line 3 has been edited/],
    [lines.toSpliced(1, 1).join("\n"), /line 2 does not follow/],
    [[lines[0], lines[2], lines[1], ...lines.slice(3)].join("\n"), /line 2 does not follow/],
    [lines.toSpliced(3, 1).join("\n"), /no longer holds the last line/],
  ]) {
    session.write(path, changed);
    await assert.rejects(session.due(), message);
    assert.equal(session.read(path), changed);
  }
});

test("a well-formed line that the runtime did not write needs the person's consent", async () => {
  for (const [decision, status] of [
    ["discard", "active"],
    ["keep", "paused"],
  ]) {
    const { session, path, journal } = await underWay();
    const last = parseJournal(journal, path).lines.at(-1);
    const events = [{ type: "status_changed", status: "paused", reason: "elsewhere" }];
    const line = encodeLine({ ...last.commit, seq: last.commit.seq + 1, prev: last.hash, events, views: {} });
    session.write(path, `${journal}${line.text}\n`);
    await assert.rejects(session.due(), /1 line that cs-scientist did not write here/);
    await repair(session.place, { journal: decision });
    assert.equal(session.state().status, status);
  }
});

test("an unknown format version is refused by name, with nothing touched", async () => {
  const { session, path, journal } = await underWay();
  const newer = journal.replaceAll('{"v":1,', '{"v":7,');
  session.write(path, newer);
  for (const command of [["status"], ["next"], ["repair", "--journal", "discard"]]) {
    const { code, stderr } = session.cli(command);
    assert.equal(code, 1);
    assert.match(stderr, /format version 7, and this release reads version 1\. Upgrade/);
  }
  assert.equal(session.read(path), newer);
});

test("a copy of the project with CRLF line ends goes on elsewhere", async () => {
  const { session } = await underWay();
  const copy = newProject();
  cpSync(session.root, copy.root, { recursive: true });
  const files = ["journal.jsonl", "goals.md", "activity_log.jsonl", "session_state.json"].map(session.file);
  for (const path of [...files, "output/pack/deliverables/domain-map.md"])
    copy.write(path, copy.read(path).replaceAll("\n", "\r\n"));
  const { actions, notices } = await next({ root: copy.root, id: session.place.id });
  assert.deepEqual([actions[0].agent_type, notices], ["learning-evaluator", []]);
  assert.equal(copy.has(session.file("set-aside")), false);
});

test("of eight processes that submit one result at once, one is accepted", async () => {
  const session = await open();
  await session.step((work) => Object.assign(work, { result: "{" }));
  session.write(session.file("actions/a1/result.json"), '{"status":"needs_input","question":"Which?"}');
  const submit = () =>
    promisify(execFile)(process.execPath, [BIN, "submit", "a1"], { cwd: session.root, env: session.env });
  const outcomes = await Promise.allSettled(Array.from({ length: 8 }, submit));
  assert.equal(outcomes.filter(({ status }) => status === "fulfilled").length, 1);
  assert.equal(
    parseJournal(readFileSync(join(session.root, session.file("journal.jsonl")), "utf8"), "").lines.length,
    3,
  );
});

test("a lock whose holder was killed is taken over", async () => {
  const session = await open();
  const script = `import { withLock } from ${JSON.stringify(new URL("../../src/store/lock.ts", import.meta.url).href)};
    withLock(process.argv[1], () => process.kill(process.pid, "SIGKILL"));`;
  await once(
    spawn(process.execPath, [
      "--import",
      "tsx",
      "--input-type=module",
      "-e",
      script,
      join(session.root, session.file("")),
    ]),
    "exit",
  );
  assert.equal(session.has(session.file(".lock")), true);
  await session.step();
  assert.equal(peek(session.place).step, "contract");
});

test("a reading that reuses an earlier one's lines still finds a line edited, removed or swapped", async () => {
  const session = await open();
  await session.step();
  await session.step();
  const text = session.read(session.file("journal.jsonl"));
  const { lines } = parseJournal(text, "journal");
  assert.equal(parseJournal(text, "journal", lines).lines[2], lines[2]);
  const [first, second, third] = lines.map((line) => line.text);
  const swapped = encodeLine({ ...lines[1].commit, sum: undefined, events: [] }).text;
  for (const middle of [[second.replace('"seq":2', '"seq":9')], [], [swapped]]) {
    const changed = `${[first, ...middle, third].join("\n")}\n`;
    const found = parseJournal(changed, "journal", lines);
    assert.ok(found.damage);
    assert.deepEqual(found, parseJournal(changed, "journal"));
  }
});
