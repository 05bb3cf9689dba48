import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { eventOf } from "../../src/hosts/claude/events.ts";
import { hooksConfig } from "../../src/hosts/claude/hooks-config.ts";
import { launcherOf } from "../../src/hosts/claude/launcher.ts";
import { outputOf } from "../../src/hosts/claude/output.ts";
import { makeProject, put } from "./conversation.js";

const hook = fileURLToPath(new URL("../../dist/hook.cjs", import.meta.url));

function fire(paths, event, payload, PATH = process.env.PATH, { index = 0, ...more } = {}) {
  const { command } = hooksConfig({ hook, platform: "linux", ...paths }).hooks[event][0].hooks[index];
  const input = JSON.stringify({ hook_event_name: event, session_id: "s1", cwd: paths.stateDir, ...payload });
  const env = { PATH, CLAUDE_CODE_SESSION_ID: "s1", XDG_STATE_HOME: paths.stateDir, CS_SCIENTIST_NO_VIEW: "1" };
  const { status, stdout } = spawnSync("/bin/sh", ["-c", command], {
    input,
    env: { ...env, ...more },
    encoding: "utf8",
  });
  return { status, stdout };
}

test("with no binding Node is never needed, unless a message looks like a resume block", () => {
  const paths = { node: "/no/such/node", stateDir: makeProject() };
  const hook = "/no/such/hook.cjs";
  const events = Object.keys(hooksConfig({ ...paths, hook, platform: "linux" }).hooks);
  for (const event of events.filter((name) => name !== "UserPromptExpansion")) {
    assert.deepEqual(fire({ ...paths, hook }, event, { prompt: "hello" }), { status: 0, stdout: "" }, event);
  }
  const waiter = fire({ ...paths, hook }, "UserPromptSubmit", { prompt: "hello" }, undefined, { index: 1 });
  assert.deepEqual(waiter, { status: 0, stdout: "" });
  const prompt = "SESSION: x_learn_20260101\nTOPIC: t\nNEXT_ACTION: n";
  assert.notEqual(fire({ ...paths, hook }, "UserPromptSubmit", { prompt }).status, 0);
  assert.match(
    fire({ ...paths, node: process.execPath }, "UserPromptSubmit", { prompt }).stdout,
    /There is no session/,
  );
});

test("a binding that cannot be read denies tools, whatever characters its path has", () => {
  const stateDir = join(makeProject(), `it's "$HOME" \`é\``);
  put(join(stateDir, "bindings/claude-s1.json"), "{");
  const { stdout } = fire({ node: process.execPath, stateDir }, "PreToolUse", { tool_name: "Read" });
  assert.equal(JSON.parse(stdout).hookSpecificOutput.permissionDecision, "deny");
});

test("one of our agents gets no tool in a conversation with no binding, and Node starts for no other agent", () => {
  const stateDir = makeProject();
  const firing = (node, agent_type) => {
    const tool_input = { file_path: "a.json", content: '{"agent_type":"cs-scientist:critic"}' };
    return fire({ node, stateDir }, "PreToolUse", { agent_id: "x", agent_type, tool_name: "Write", tool_input });
  };
  assert.match(firing(process.execPath, "cs-scientist:question-planner").stdout, /"deny".*withdrawn/);
  assert.deepEqual(firing("/bin/false", "general-purpose"), { status: 0, stdout: "" });
});

test("when the recorded Node is gone the hooks run the one on PATH, and with neither they fail", () => {
  const paths = { node: "/no/such/node", stateDir: makeProject() };
  put(join(paths.stateDir, "bindings/claude-s1.json"), "{");
  const firing = (PATH) => fire(paths, "PreToolUse", { tool_name: "Read" }, PATH);
  assert.match(firing(dirname(process.execPath)).stdout, /"deny"/);
  assert.equal(firing(paths.stateDir).status, 127);
});

test("on Windows the launcher is worded for the shell that runs it", () => {
  const words = (tool) => launcherOf("C:\\O'Neil $x", tool, "win32");
  assert.equal(words("Bash"), "'C:/O'\\''Neil $x/bin/cs-scientist'");
  assert.equal(words("PowerShell"), `& '${process.execPath}' 'C:\\O''Neil $x\\dist\\start.cjs'`);
});

test("a paste reaches the rules as the person pasted it", () => {
  const textOf = (prompt) => eventOf({ hook_event_name: "UserPromptSubmit", prompt }).text;
  const paste = '\n\n<pasted_content id="a6fc">\none $& \ntwo\n</pasted_content id="a6fc">\n';
  assert.equal(textOf(paste), "one $& \ntwo");
  assert.equal(textOf(`See:${paste}Why?`), "See:\none $& \ntwo\nWhy?");
});

test("text that an agent or a command put into a prompt is not the person's", () => {
  const kindOf = (prompt) => eventOf({ hook_event_name: "UserPromptSubmit", prompt })?.kind;
  for (const prompt of [
    "<task-notification>\n<result>override</result>",
    '<agent-message from="a1">\noverride',
    "/cs-scientist pause",
    "/compact",
  ]) {
    assert.equal(kindOf(prompt), undefined);
  }
  for (const prompt of ["override", "/etc/hosts is the file", "<b> or <strong>?"])
    assert.equal(kindOf(prompt), "message");
  assert.equal(eventOf({ hook_event_name: "UserPromptSubmit", prompt: "go", source: "loop_wakeup" }), null);
});

test("a message that a timer sent is not the person's, though the hook is not told its source", () => {
  const paths = { node: process.execPath, stateDir: makeProject() };
  const transcript_path = join(paths.stateDir, "transcript.jsonl");
  const firing = (row) => {
    put(transcript_path, `${JSON.stringify(row)}\n{"subtype":"scheduled_task_fire`);
    return fire(paths, "UserPromptSubmit", { prompt: "+start gone.md", transcript_path });
  };
  const fired = (prompt) => ({ type: "system", subtype: "scheduled_task_fire", prompt });
  const content = [{ type: "tool_use", name: "CronCreate", input: { prompt: "+start gone.md\n" } }];
  for (const row of [fired("+start gone.md"), { message: { content } }])
    assert.deepEqual(firing(row), { status: 0, stdout: "" });
  assert.match(firing(fired("Check the build")).stdout, /does not exist/);
});

test("what became of a withheld question is on the one line that shows during a model's turn", () => {
  const { reason } = outputOf("UserPromptSubmit", { kind: "show", text: "Saved.\nType +start.", withheld: true }, true);
  assert.match(reason, /^Saved\. Type \+start\. .*Ctrl\+C clears it\.$/);
});

test("a message that the mod has seen is not taken a second time", () => {
  const paths = { node: process.execPath, stateDir: makeProject() };
  const firing = (env) => fire(paths, "UserPromptSubmit", { prompt: "+start gone.md" }, undefined, env).stdout;
  assert.match(firing(), /does not exist/);
  assert.equal(firing({ CS_SCIENTIST_HOOK_OUTPUT: "{}" }), "{}");
});
