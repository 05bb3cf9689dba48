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
  for (const decision of [await other.tool(shell("rm -r x")), await other.type("hello")]) {
    assert.deepEqual(decision, { kind: "pass" });
  }
  assert.equal(talk.state().seq, seq);
});

test("while a session runs, the conversation's own model gets no tool and no agent of its choosing", async () => {
  const talk = await driving();
  for (const call of [
    shell("ls"),
    read(talk.root),
    write(join(talk.root, "a.md")),
    { kind: "dispatch", role: null },
    { kind: "dispatch", role: "cs-scientist-critic" },
  ]) {
    assert.equal((await talk.tool(call)).kind, "deny", JSON.stringify(call));
  }
  const impostor = { instance: "sent by the model", role: (await talk.dispatch()).role };
  assert.match((await talk.tool(read(talk.root), impostor)).reason, /withdrawn/);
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
    [{ kind: "dispatch", role: null }, "deny"],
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
    [{ kind: "dispatch", role: "cs-scientist-critic" }, "deny"],
  ]) {
    assert.equal((await talk.tool(call, outsider)).kind, kind, JSON.stringify(call));
  }
});

test("a damaged journal closes every tool and names repair, which opens them again", async () => {
  const talk = await driving();
  const { agent } = await talk.dispatch();
  appendFileSync(join(sessionDir(talk.place()), "journal.jsonl"), "not a commit\n");
  assert.match((await talk.tool({ kind: "other" }, agent)).reason, /repair/);
  await talk.command("repair discard");
  assert.equal((await talk.tool({ kind: "other" }, agent)).kind, "pass");
});

test("pause hands the conversation back even when the session cannot be read", async () => {
  const talk = await driving();
  appendFileSync(join(sessionDir(talk.place()), "journal.jsonl"), "not a commit\n");
  assert.match((await talk.command("pause")).text, /repair/);
  assert.equal((await talk.tool(shell("ls"))).kind, "pass");
});
