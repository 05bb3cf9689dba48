import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sessionDir } from "../../src/store/project.ts";
import { converse, driving, makeProject, put } from "./conversation.js";

const shell = (command) => ({ kind: "shell", command });
const write = (...paths) => ({ kind: "write", paths });
const read = (...paths) => ({ kind: "read", paths });

test("a conversation with no binding is untouched, beside one that drives", async () => {
  const talk = await driving();
  const other = converse(talk.root);
  const { seq } = talk.state();
  for (const decision of [await other.tool(shell("rm -r x")), await other.type("hello"), await other.stop()]) {
    assert.deepEqual(decision, { kind: "pass" });
  }
  assert.deepEqual([other.notices, talk.state().seq], [[], seq]);
});

test("the relay may run next, pinned to its session, and nothing that only looks like it", async () => {
  const talk = await driving();
  talk.host.launcher = "'/my plugin/bin/cs-scientist'";
  const command = `${talk.host.launcher} next --session ${talk.place().id} --relay`;
  const pinned = { kind: "run", command, timeoutMs: 180_000 };
  for (const command of [
    "cs-scientist next",
    " cs-scientist next\n",
    "cs-scientist next --session x",
    pinned.command,
  ]) {
    assert.deepEqual(await talk.tool(shell(command)), pinned);
  }
  for (const tail of ["; ls", " && ls", "\nls", " | cat", " > x", " --session $(ls)", " --json", "ra"]) {
    assert.match((await talk.tool(shell(`cs-scientist next${tail}`))).reason, /Run `cs-scientist next`/);
  }
});

test("an action is sent once, with the model that its role is set to", async () => {
  const talk = await driving(makeProject({ models: { "question-planner": "haiku" } }));
  const call = { kind: "dispatch", call: "x", role: "question-planner", prompt: "a1" };
  const decisions = await Promise.all([talk.tool(call), talk.tool(call)]);
  assert.deepEqual(decisions.map(({ kind }) => kind).sort(), ["deny", "dispatch"]);
  assert.equal(decisions.find(({ kind }) => kind === "dispatch").model, "haiku");
});

test("a worker's own files need no prompt, other writes are refused and other reads are the user's to allow", async () => {
  const talk = await driving();
  const { agent } = await talk.dispatch();
  const [action] = talk.state().actions;
  const own = join(talk.root, action.writes[0]);
  const folder = sessionDir(talk.place());
  for (const [call, kind] of [
    [write(own), "approve"],
    [write(join(folder, "actions/a1/result.json")), "approve"],
    [read(join(talk.root, action.reads[0])), "approve"],
    [read(join(talk.root, ".env")), "pass"],
    [write(own, join(talk.root, "README.md")), "deny"],
    [write(), "deny"],
    [write(join(folder, "actions/a1/prompt.md")), "deny"],
    [write(join(folder, "journal.jsonl")), "deny"],
    [{ kind: "dispatch", call: "x", role: null, prompt: "" }, "deny"],
    [{ kind: "ask" }, "deny"],
    [shell("npm test"), "deny"],
    [shell(`sed -i d .cs-scientist/${talk.place().id}/journal.jsonl`), "deny"],
    [shell("npx cs-scientist answer a2 override"), "deny"],
    [shell("node bin/cs-scientist.js --session x pause"), "deny"],
  ]) {
    assert.equal((await talk.tool(call, agent)).kind, kind, JSON.stringify(call));
  }
});

test("a worker's file that links out of the project is not approved for it", async () => {
  const talk = await driving();
  const { agent } = await talk.dispatch();
  const own = join(talk.root, talk.state().actions[0].writes[0]);
  const outside = join(makeProject(), "notes.md");
  put(outside, "Another project's.");
  mkdirSync(join(own, ".."), { recursive: true });
  symlinkSync(outside, own);
  assert.equal((await talk.tool(write(own), agent)).kind, "pass");
});

test("a critic, and an agent whose action is over, get no tool", async () => {
  const talk = await driving();
  const planner = await talk.dispatch();
  await talk.finish(planner);
  const critic = await talk.dispatch();
  const call = read(join(sessionDir(talk.place()), "goals.md"));
  assert.match((await talk.tool(call, critic.agent)).reason, /no tools/);
  assert.match((await talk.tool(call, planner.agent)).reason, /withdrawn/);
});

test("an agent that the person started earlier works on, but not on the session", async () => {
  const talk = await driving();
  const outsider = { instance: "theirs", role: null };
  for (const [call, kind] of [
    [write(join(talk.root, "src/app.js")), "pass"],
    [shell("grep -r --exclude-dir=.cs-scientist x ."), "pass"],
    [write(join(sessionDir(talk.place()), "session_state.json")), "deny"],
    [shell("cs-scientist submit a1"), "deny"],
    [{ kind: "dispatch", call: "x", role: "cs-scientist-critic", prompt: "" }, "deny"],
  ]) {
    assert.equal((await talk.tool(call, outsider)).kind, kind, JSON.stringify(call));
  }
});

test("a damaged journal closes every tool and names repair, which opens them again", async () => {
  const talk = await driving();
  appendFileSync(join(sessionDir(talk.place()), "journal.jsonl"), "not a commit\n");
  assert.match((await talk.tool(shell("cs-scientist next"))).reason, /repair/);
  await talk.command("repair discard");
  assert.equal((await talk.tool(shell("cs-scientist next"))).kind, "run");
});

test("pause hands the conversation back even when the session cannot be read", async () => {
  const talk = await driving();
  appendFileSync(join(sessionDir(talk.place()), "journal.jsonl"), "not a commit\n");
  assert.match((await talk.command("pause")).text, /repair/);
  assert.equal((await talk.tool(shell("ls"))).kind, "pass");
});
