import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { confineWorkers } from "../../src/hosts/conversation/rules/confine-workers.ts";
import { agentFields } from "../../src/hosts/opencode/agent-fields.ts";
import { configure } from "../../src/hosts/opencode/config.ts";
import { driving, makeProject } from "./conversation.js";

const shell = (command) => ({ kind: "shell", command });

/** The rule's view of a real session whose running action has been given a role and an access. */
async function workerWith(access, role = "cs-scientist-dev") {
  const talk = await driving();
  const { agent } = await talk.dispatch();
  const state = talk.state();
  const actions = [{ ...state.actions[0], role, access, writes: ["src/due.js"] }];
  const session = { host: talk.host, place: talk.place(), state: { ...state, actions } };
  const rule = (call) => confineWorkers(session, agent, call).kind;
  return {
    root: talk.root,
    folder: `.cs-scientist/${talk.place().id}`,
    write: (...names) => rule({ kind: "write", paths: names.map((name) => join(talk.root, name)) }),
    run: (command) => rule(shell(command)),
    browse: () => rule({ kind: "web" }),
  };
}

test("edits to the project are left to the user's settings, and never reach the record, git or another folder", async () => {
  const { root, folder, write } = await workerWith({ project: true });
  symlinkSync(join(root, folder), join(root, "shortcut"));
  symlinkSync(makeProject(), join(root, "elsewhere"));
  const result = `${folder}/actions/a1/result.json`;
  assert.equal(write(result), "approve");
  for (const name of ["src/app.js", "src/due.js", ".gitignore", ".github/ci.yml"]) {
    assert.deepEqual([write(name), write(result, name)], ["pass", "pass"], name);
  }
  const closed = [`${folder}/journal.jsonl`, `${folder}/actions/a1/prompt.md`, ".cs-scientist/config.json"];
  for (const name of [...closed, ".git/config", "lib/.GIT/config", "shortcut/goals.md", "elsewhere/a", "../a"]) {
    assert.deepEqual([write(name), write("src/app.js", name)], ["deny", "deny"], name);
  }
});

test("a worker that may edit has a shell under the user's settings, but cannot steer or approve with it", async () => {
  const { folder, run } = await workerWith({ project: true, commands: ["npm test"] });
  for (const command of ["npm test", "git diff", `cat ${folder}/actions/a1/prompt.md`]) {
    assert.equal(run(command), "pass", command);
  }
  for (const words of ["hint x", "redo PLAN", "bug x", "run dev x", "--allow-command x resume"]) {
    assert.equal(run(`cs-scientist ${words}`), "deny", words);
  }
  assert.equal(run(`echo >> ${folder}/journal.jsonl`), "deny");
});

test("a worker that may not edit runs only the commands that its action names", async () => {
  const { write, run } = await workerWith({ commands: ["npm test"] });
  assert.deepEqual([write("src/app.js"), write("src/due.js"), run("npm test\n")], ["deny", "pass", "pass"]);
  for (const command of ["npm test -- a", "npm test && ls", "ls"]) assert.equal(run(command), "deny", command);
  assert.equal((await workerWith(undefined)).run("ls"), "deny");
});

test("the general worker edits, runs and browses only where its action says so, and never writes a mode", async () => {
  const ownMode = join(process.env.XDG_CONFIG_HOME, "cs-scientist/modes/memo/mode.ts");
  for (const [access, expected] of [
    [undefined, ["deny", "deny", "deny"]],
    [{ project: true }, ["pass", "deny", "deny"]],
    [{ web: true }, ["deny", "deny", "pass"]],
    [{ project: true, commands: ["npm test"] }, ["pass", "pass", "deny"]],
  ]) {
    const { root, write, run, browse } = await workerWith(access, "cs-scientist-worker");
    assert.deepEqual([write("src/app.js"), run("ls"), browse()], expected, JSON.stringify(access));
    for (const path of [".cs-scientist/modes/memo/mode.ts", relative(root, ownMode)])
      assert.deepEqual([write(path), run(`touch '${join(root, path)}'`)], ["deny", "deny"], path);
  }
});

test("access gives a role nothing that its capabilities lack", async () => {
  const { write, run } = await workerWith({ project: true, commands: ["npm test"] }, "mastery-builder");
  assert.deepEqual([write("src/app.js"), run("npm test")], ["deny", "deny"]);
});

test("in opencode the user's rules decide an editing role's edits and commands, in their order", () => {
  const rulesUnder = (permission) => {
    const dev = agentFields(["read", "write", "edit", "shell"]);
    assert.deepEqual([dev.permission.edit, dev.permission.bash], ["ask", "ask"], "until the plugin has loaded");
    configure({ permission, agent: { "cs-scientist-dev": dev } });
    return ["edit", "bash"].map((name) => Object.entries(dev.permission[name]).map((rule) => rule.join(" ")));
  };
  const session = [".cs-scientist/* allow", "*/.cs-scientist/* allow"];
  assert.deepEqual(rulesUnder({}), [["* allow", ...session], ["* allow"]]);
  assert.deepEqual(rulesUnder("ask"), [["* ask", ...session], ["* ask"]]);
  assert.deepEqual(rulesUnder({ "*": "ask", edit: "deny", bash: { "git *": "allow" } }), [
    ["* deny", ...session],
    ["* ask", "git * allow"],
  ]);
  assert.deepEqual(rulesUnder({ bash: { "git *": "allow" }, "*": "deny" })[1], ["* deny"]);
});
