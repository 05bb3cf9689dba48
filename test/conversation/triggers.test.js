import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readClipboard } from "../../src/hosts/conversation/triggers/clipboard.ts";
import { isAlive } from "../../src/store/processes.ts";
import { sessionIds } from "../../src/store/project.ts";
import { until } from "../hosts/support/world.js";
import { fakeClipboard } from "../support/clipboard.js";
import { converse, driving, makeProject, put, stuck } from "./conversation.js";

const FOLDER = "input/questions";
const saved = (root) => (existsSync(join(root, FOLDER)) ? readdirSync(join(root, FOLDER)).sort() : []);
const question = (talk) => readFileSync(join(talk.root, talk.state().topic), "utf8");
const programs = (scripts) => fakeClipboard(join(makeProject(), "bin"), scripts);
const clipboard = (scripts, { env, ...options } = {}) =>
  readClipboard(100, { platform: "linux", env: { PATH: programs(scripts), ...env }, ...options }).then(String);

// No test here may reach the machine's own clipboard.
process.env.PATH = programs({ xclip: "printf 'Why is\\r\\nsnow white?'", pbpaste: "printf 'Why is\\r\\nsnow white?'" });

test("+ask saves the question and binds nothing, and a bare +ask starts that file under its name", async () => {
  const talk = converse();
  const text = "How do caches expire?\r\n  `$(x)` é zq7secret \n";
  const reply = await talk.type(`+ask ${text}`);
  const [file] = saved(talk.root);
  assert.match(file, /^question-source-caches-expire-[a-z0-9-]*\d{6}-\d{6}\.md$/);
  assert.ok(reply.withheld && reply.text.includes(`${FOLDER}/${file}`));
  assert.deepEqual([talk.isBound(), sessionIds(talk.root)], [false, []]);

  await converse(talk.root).type("+ask Another conversation's question");
  assert.match((await talk.type("+ask")).text, /^Started /);
  assert.equal(talk.state().topic, `${FOLDER}/${file}`);
  assert.equal(question(talk), text);
  assert.equal(saved(talk.root).length, 2);
  assert.deepEqual(readdirSync(join(talk.root, "output")), [file.slice("question-source-".length, -3)]);
});

test("a bare +ask takes another conversation's question for ten minutes, then asks before it reads the clipboard", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() - 3600_000 });
  for (const [minutes, expected] of [
    [9, "Why is grass green?"],
    [11, "Why is\r\nsnow white?"],
  ]) {
    const talk = converse();
    await converse(talk.root).type("+ask Why is grass green?");
    t.mock.timers.tick(minutes * 60_000);
    if (minutes > 10) {
      assert.match((await talk.type("+ask")).text, /grass-green.* has not been started\. Type \+start .*\+ask again/);
      assert.equal(saved(talk.root).length, 1);
    }
    const { text } = await talk.type("+ask");
    assert.equal(question(talk), expected);
    assert.equal(text.includes("saved from the clipboard"), minutes > 10);
  }
});

test("a question that has been started is not just saved, and +start gives it a second pack", async () => {
  const talk = converse();
  for (const message of ["+ask Why is grass green?", "+ask"]) await talk.type(message);
  await talk.command("abort");
  await talk.type("+start");
  assert.equal(readdirSync(join(talk.root, "output")).length, 2);
  await talk.command("abort");
  await talk.type("+ask");
  assert.match(saved(talk.root).join(), /snow-white/);
});

test("identical questions in one second all survive", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const talk = converse();
  for (let copy = 0; copy < 3; copy++) await talk.type("+ask README.md");
  const texts = saved(talk.root).map((file) => readFileSync(join(talk.root, FOLDER, file), "utf8"));
  assert.deepEqual(texts, ["README.md", "README.md", "README.md"]);
});

test("+start takes the newest question, or a path however it is spelled", async () => {
  for (const [typed, topic] of [
    ["", `${FOLDER}/question-a.md`],
    ...['"my notes/q"', "@my notes/q", "my\\ notes/q", "--depth quick my notes/q"].map((path) => [path, "my notes/q"]),
  ]) {
    const talk = converse();
    for (const path of [`${FOLDER}/question-a.md`, `${FOLDER}/question-b.md`, "my notes/q"]) {
      put(join(talk.root, path), "Why?");
    }
    utimesSync(join(talk.root, FOLDER, "question-b.md"), 1, 1);
    talk.host.cwd = join(talk.root, FOLDER);
    await talk.type(`+start ${typed}`);
    assert.equal(talk.state().topic, topic, typed);
  }
});

test("a trigger that cannot be carried out names the cause and starts nothing", async () => {
  const talk = converse(makeProject({ limits: { topic_bytes: 10 } }));
  for (const [message, cause] of [
    ["+start", /no saved question in .*Type \+ask QUESTION/],
    ["+start gone", /^gone does not exist/],
    ["+start .git", /^\.git is not a regular file/],
    ["+ask:", /no question after it/],
    ["+ask-strict", /no question after it/],
    ["+ask", /^The clipboard is over 10 bytes/],
    ["+ask More than ten bytes", /^The question is over 10 bytes/],
  ]) {
    const { text, withheld = false } = await talk.type(message);
    assert.match(text, cause);
    assert.equal(withheld, message.includes("ten bytes"));
  }
  assert.deepEqual([talk.isBound(), sessionIds(talk.root), saved(talk.root)], [false, [], []]);
});

test("words start their mode, and ordinary speech does so only where the config says", async () => {
  for (const [message, mode, config] of [
    ["seedx Why is snow white?", "learn"],
    ["用 sx 调研问题：雪为什么是白的", "learn"],
    ["modo research Is snow white?", "research"],
    ["seed Why is snow white?", "learn", { triggers: "all" }],
    ["desarrolla con rigor un caché", "dev", { triggers: "all" }],
  ]) {
    const talk = converse(makeProject(config));
    assert.match((await talk.type(message)).text, /^Started /, message);
    assert.equal(talk.state().mode, mode);
  }
  const talk = converse();
  assert.deepEqual(await talk.type("seed the database with test users"), { kind: "pass" });
  assert.deepEqual(readdirSync(talk.root), [".git"]);
});

test("an alias alone, or a longer word that begins like a trigger, is an ordinary message", async () => {
  const talk = converse(makeProject({ triggers: "all" }));
  for (const message of ["qtm", " SeedX\n", "seed", "modo developer", "+asking", "+start-up ideas"]) {
    assert.deepEqual(await talk.type(message), { kind: "pass" }, message);
  }
  assert.match((await talk.type("qtm:")).text, /What is the topic for learn\?/);
});

test("an answer for AGENTS.md may begin like a word trigger", async () => {
  const talk = converse();
  await talk.command("check");
  for (const message of ["no", "yes", "QTM motion capture tools", "modo dev: Vite", "done"]) await talk.type(message);
  assert.match(readFileSync(join(talk.root, "AGENTS.md"), "utf8"), /QTM motion capture tools.*modo dev: Vite/s);
  assert.deepEqual(sessionIds(talk.root), []);
});

test("a broken config touches no ordinary speech and loses no question", async () => {
  const talk = converse(makeProject({ triggers: "all", depth: "bottomless" }));
  assert.deepEqual(await talk.type("seed the database with test users"), { kind: "pass" });
  assert.match((await talk.type("+ask Why?")).text, /^Saved as/);
  assert.match((await talk.type("+ask")).text, /config\.json: .*depth/);
});

test("modo dev asks for the topic, which may be ordinary speech, and +ask ends the asking", async () => {
  const talk = converse(makeProject({ triggers: "all" }));
  assert.match((await talk.type("modo dev")).text, /What is the topic for dev\?/);
  await talk.type("+ask Why?");
  assert.deepEqual(await talk.type("hello"), { kind: "pass" });
  await talk.type("modo dev");
  await talk.type("seed the database");
  assert.deepEqual([talk.state().mode, talk.state().topic], ["dev", "seed the database"]);
});

test("while a session is driven, +ask saves, starts are refused, and neither is an answer", async () => {
  const talk = await stuck();
  const { seq } = talk.state();
  assert.match((await talk.type("+ask Why is snow white?")).text, /^Saved as .*has ended or is paused/s);
  for (const message of ["+ask", "+start", "seedx Why?", "modo dev"]) {
    assert.match((await talk.type(message)).text, /This conversation is driving/);
  }
  assert.deepEqual([talk.state().seq, sessionIds(talk.root).length, talk.isBound()], [seq, 1, true]);

  const casual = await driving(makeProject({ triggers: "all" }));
  assert.match((await casual.type("quiero aprender más")).text, /^Noted\./);
});

test("each system's clipboard is read by its own program, and by the next if that one fails", async () => {
  const all = Object.fromEntries(
    ["pbpaste", "wl-paste", "xclip", "xsel", "powershell.exe"].map((name) => [name, `printf ${name}`]),
  );
  assert.equal(await clipboard(all, { platform: "darwin" }), "pbpaste");
  assert.equal(await clipboard(all, { platform: "win32" }), "powershell.exe");
  assert.equal(await clipboard(all, { env: { WAYLAND_DISPLAY: "none" } }), "wl-paste");
  assert.equal(await clipboard(all), "xclip");
  assert.equal(await clipboard({ ...all, xclip: "exit 1" }), "xsel");
  assert.ok((await clipboard({ xclip: "while :; do echo more; done" })).length > 100);
});

test("a clipboard that is empty, missing, failing or hung is refused by name", async () => {
  await assert.rejects(clipboard({ xclip: "echo" }), /clipboard is empty/);
  await assert.rejects(clipboard({ "wl-paste": "echo Nothing is copied >&2; exit 1" }), /clipboard is empty/);
  await assert.rejects(clipboard({}), /no clipboard program is on PATH \(xclip, xsel, wl-paste\)/);
  await assert.rejects(clipboard({ xsel: "echo No display >&2; exit 1" }), /could not be read \(xsel: No display\)/);
  const env = { PID_FILE: join(makeProject(), "pid") };
  const hanging = { xclip: '/bin/sleep 600 & echo $! >"$PID_FILE"; wait' };
  await assert.rejects(clipboard(hanging, { env, seconds: 1 }), /xclip did not give the clipboard within 1 s/);
  await until(() => !isAlive(Number(readFileSync(env.PID_FILE, "utf8"))), "the program's child to end");
});
