import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { eventOf } from "../../src/hosts/claude/events.ts";
import { hooksConfig } from "../../src/hosts/claude/hooks-config.ts";
import { parseTrigger } from "../../src/hosts/conversation/triggers/parse.ts";
import { pluginFile } from "../../src/hosts/opencode/plugin-file.ts";
import { withoutRunQuotes } from "../../src/hosts/opencode/run-quotes.ts";
import { STUB_BODY } from "../../src/hosts/opencode/stub.ts";
import { makeProject, put } from "./conversation.js";

const TRIGGERS = [
  ["+ask Why?", "ask", "Why?"],
  ["+ask:Why?", "ask", "Why?"],
  [" \n+ASK：Why? \r\n", "ask", "Why? \r\n"],
  ["\u3000+Ask-Strict : Why?", "ask", "Why?"],
  ["+ask ::before, why?", "ask", "::before, why?"],
  ["+ask \r\n\r\n  indented\r\n", "ask", "  indented\r\n"],
  ["+ask \n", "ask", ""],
  ["+start", "start", ""],
  ["+START: my notes/q.md", "start", "my notes/q.md"],
  ["SeedX Why?", "learn", "Why?"],
  ["qtm：为什么", "learn", "为什么"],
  ...["调研", "研究", "学习", "处理", "分析", ""].map((verb) => [`用 seed ${verb}问题：为什么`, "learn", "为什么"]),
  ["用SX调研问题: 为什么", "learn", "为什么"],
  ["用 qtm：为什么", "learn", "为什么"],
  ["Modo  Research: ¿por qué?", "research", "¿por qué?"],
  ["modo dev", "dev", ""],
  ["modo teach óptica", "teach", "óptica"],
];
const CASUAL = [
  ["seed the database with test users", "learn", "the database with test users"],
  ["sx Why?", "learn", "Why?"],
  ["Investiga esto", "research", "esto"],
  ["desarrolla con rigor un caché", "dev", "un caché"],
  ["quiero aprender óptica", "teach", "óptica"],
];
const ORDINARY = [
  ...["hello", "+asking", "+ask-me why", "+started", "say +ask Why?", "line\n+ask Why?", "seedx.ts fails", "seeds"],
  ...[
    "modo developer",
    "investigate it",
    "用 seed 填充数据库：快",
    "用户：seedx",
    '{"prompt":"+ask Why?"}',
    "\\n+ask x",
  ],
];

test("each trigger is read with the rest of its message unchanged, and nothing else is one", () => {
  for (const [list, casual] of [
    [TRIGGERS, false],
    [CASUAL, true],
  ]) {
    for (const [message, effect, text] of list) {
      const { words, ...read } = parseTrigger(message) ?? {};
      assert.deepEqual(read, { effect, casual, text }, message);
    }
  }
  for (const message of ORDINARY) assert.equal(parseTrigger(message), null, message);
});

test("whatever follows +ask: is the question", () => {
  const question = fc.string({ unit: "binary" }).filter((text) => /^\S/.test(text));
  fc.assert(
    fc.property(question, (text) => parseTrigger(`+ask:${text}`).text === text),
    { seed: 7 },
  );
});

test("megabytes of white space inside a trigger's words are read to the end", () => {
  const gap = " ".repeat(2 ** 20);
  assert.equal(parseTrigger(["", "用", "sx", "调研", "问题", "x"].join(gap)), null);
  assert.equal(parseTrigger(["", "modo", "dev", "x"].join(gap)).text, "x");
});

/** Claude Code's message hook with the install gone: 0 if it was not needed, 1 if it was, 2 if it blocked. */
function fireBroken(prompt, cwd) {
  const paths = { node: "/bin/false", hook: "gone", stateDir: cwd, platform: "linux" };
  const { command } = hooksConfig(paths).hooks.UserPromptSubmit[0].hooks[0];
  const options = { cwd, input: JSON.stringify({ cwd, prompt }), env: { PATH: process.env.PATH }, encoding: "utf8" };
  return spawnSync("/bin/sh", ["-c", command], options);
}

test("Claude Code's shell test starts Node for triggers only, and refuses one that Node cannot carry out", () => {
  const root = makeProject({ triggers: "default", allow_hosts: [] });
  for (const [message, effect] of TRIGGERS) {
    const { status, stderr } = fireBroken(message, root);
    assert.equal(status, 2, message);
    assert.match(stderr, effect === "ask" ? /neither saved nor sent/ : /started nothing/, message);
  }
  for (const message of [...ORDINARY, ...CASUAL.map(([text]) => text)]) {
    const { status, stdout, stderr } = fireBroken(message, root);
    assert.deepEqual([status, stdout, stderr], [0, "", ""], message);
  }
  const pasted = '\n\n<pasted_content id="a6fc">\n+ask Why?\n</pasted_content id="a6fc">\n';
  assert.match(fireBroken(pasted, root).stderr, /neither saved nor sent/);
});

test("the shell test finds a config that takes all triggers from a subfolder, in UTF-16 too", () => {
  const root = makeProject();
  put(join(root, ".cs-scientist/config.json"), Buffer.from('\ufeff{\r\n"triggers":\r\n"all"}', "utf16le"));
  put(join(root, "a b/c/file"), "");
  for (const [message] of CASUAL) assert.equal(fireBroken(message, join(root, "a b/c")).status, 1, message);
  assert.equal(fireBroken("sx Why?", root).status, 1);
  assert.equal(fireBroken("hello", root).status, 0);
});

test("a question that quotes Claude Code's own marker is still the person's", () => {
  const prompt = "+ask What is [Subagent hand-back]?";
  assert.deepEqual(eventOf({ hook_event_name: "UserPromptSubmit", prompt }), { kind: "message", text: prompt });
});

test("the quotes that opencode run adds come off a trigger, a command and an answer, and stay on any other message", () => {
  const cases = [
    ['"+ask What is \\"this\\"?"\nAnd "that"', false, '+ask What is "this"?\nAnd "that"'],
    ['"modo dev fix"', false, "modo dev fix"],
    ['"/cs-scientist dev Implement this"\nThe spec\n', false, "/cs-scientist dev Implement this\nThe spec\n"],
    ['"/kb-validate C:\\"\nMore', false, "/kb-validate C:\\\nMore"],
    ['"SESSION: a\nNEXT_ACTION: b"', false, "SESSION: a\nNEXT_ACTION: b"],
    ['"revise use BigInt"', true, "revise use BigInt"],
    ['"hello there"', false],
    ['"qtm" means what?', false],
    ['"Go on" is what I said', true],
  ];
  for (const [typed, bound, meant = typed] of cases) assert.equal(withoutRunQuotes(typed, bound), meant);
});

test("with the install gone, opencode's plugin file refuses a trigger and leaves other messages alone", async () => {
  const root = makeProject();
  put(join(root, "plugin.mjs"), pluginFile({ copy: join(root, "gone"), stateDir: root, platform: process.platform }));
  const toasts = [];
  const client = { tui: { showToast: async ({ body }) => toasts.push(body.message) } };
  const hooks = await (await import(pathToFileURL(join(root, "plugin.mjs")))).default.server({ client });
  const send = (text) => hooks["chat.message"]({}, { parts: [{ type: "text", text }] });
  for (const message of [...ORDINARY, "qtm", "seed the database"]) await send(message);
  assert.deepEqual(toasts, []);
  for (const message of [" +ASK：Why?", '"+ask Why?"']) await assert.rejects(send(message), /neither saved nor sent/);
  for (const message of ["modo dev X", "qtm X", "qtm:", "+start", '"modo teach" X', "用 sx 调研问题：X", STUB_BODY])
    await assert.rejects(send(message), /not installed whole/, message);
  assert.equal(toasts.length, 9);
});
