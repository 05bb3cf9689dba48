import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { eventOf } from "../../src/hosts/claude/events.ts";
import { agentFields } from "../../src/hosts/opencode/agent-fields.ts";
import { configure } from "../../src/hosts/opencode/config.ts";
import { callOf } from "../../src/hosts/opencode/events.ts";
import { pluginFile } from "../../src/hosts/opencode/plugin-file.ts";
import { dropNeedlessNudges } from "../../src/hosts/opencode/turns.ts";

const recorded = (host) => JSON.parse(readFileSync(new URL(`../hosts/fixtures/${host}.json`, import.meta.url), "utf8"));
const [claude, opencode] = ["claude", "opencode"].map(recorded);

function opencodeCall(kind) {
  const { input, output } = opencode[`tool.execute.before ${kind}`];
  return callOf(input, output.args, "/project");
}

test("the recorded tool calls of both hosts mean the same to the relay rules", () => {
  const claudeCall = (tool) => eventOf(claude[`PreToolUse ${tool}`]).call;
  const calls = [
    ["Bash", "Agent", "SendMessage", "Read", "Write"].map(claudeCall),
    ["bash", "task", "task again", "read", "write"].map(opencodeCall),
  ];
  for (const [shell, dispatch, resume, read, write] of calls) {
    assert.deepEqual([shell.kind, dispatch.kind, resume.kind], ["shell", "dispatch", "resume"]);
    assert.match(shell.command, /^cs-scientist next/);
    assert.equal(dispatch.role, "question-planner");
    assert.match(resume.instance, /^\w{10,}$/);
    assert.match(`${read.kind} ${read.paths}`, /^read \/project\/output\/.*\.md$/);
    assert.match(`${write.kind} ${write.paths}`, /^write \/project\/(?:output|\.cs-scientist)\//);
  }
});

test("Claude Code's recorded command counts once, and its agent's events name one instance", () => {
  assert.equal(eventOf(claude.UserPromptSubmit), null);
  assert.equal(eventOf(claude.UserPromptExpansion).text, "learn Why is the sky blue?");
  const agent = { instance: claude.SubagentStart.agent_id, role: "question-planner" };
  for (const kind of ["SubagentStart", "PostToolUse Agent", "PreToolUse Write"]) {
    assert.deepEqual(eventOf(claude[kind]).agent, agent);
  }
  assert.deepEqual(eventOf(claude.SubagentStop), { kind: "agent_finished", agent, reply: "Done." });
});

test("a patch in opencode writes every file that it adds, changes, moves or deletes", () => {
  const patchText =
    "*** Begin Patch\r\n*** Add File: a b.md\r\n+x\n*** Update File: c\n*** Move to: /d\n*** Delete File:e\n";
  assert.deepEqual(callOf({ tool: "apply_patch" }, { patchText }, "/p"), {
    kind: "write",
    paths: ["/p/a b.md", "/p/c", "/d", "/p/e"],
  });
});

test("a role in opencode keeps the user's rules for reading", () => {
  const builder = agentFields(["read", "write"]);
  const permission = { read: { "keys/*": "deny" }, grep: "ask", edit: "ask" };
  configure({ permission, agent: { "mastery-builder": builder } });
  const { read, grep, edit, "*": rest } = builder.permission;
  assert.deepEqual([read["keys/*"], read["*.env"], grep, edit, rest], ["deny", "ask", "ask", "allow", "deny"]);
});

test("opencode's relay reads a nudge only if it did stop", () => {
  const step = (...types) => ({ info: { role: "assistant" }, parts: types.map((type) => ({ type })) });
  const nudge = () => ({ info: { role: "user" }, parts: [{ type: "text", metadata: { "cs-scientist-nudge": true } }] });
  const messages = [step("text", "tool"), nudge(), step("text"), nudge()];
  dropNeedlessNudges(messages);
  assert.deepEqual(messages, [step("text", "tool"), step("text"), nudge()]);
});

test("opencode's plugin file holds a Windows path as text", () => {
  const text = pluginFile({ copy: "C:\\Users\\O'Neil é\\cs", stateDir: "C:\\state", platform: "win32" });
  assert.equal(JSON.parse(/const program = (.*);/.exec(text)[1]), "C:\\Users\\O'Neil é\\cs\\dist\\opencode-main.cjs");
});
