import assert from "node:assert/strict";
import { appendFileSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { MANUAL } from "../../src/protocol/action.ts";
import { abort, ask, submit } from "../../src/runtime/index.ts";
import { encodeLine } from "../../src/store/journal.ts";
import { journalFile } from "../../src/store/project.ts";
import { readJournal } from "../../src/store/replay.ts";
import { renderBody, renderDocument } from "../../src/viewer/page/index.ts";
import { lesson } from "../modes/teach-session.js";
import { open } from "../support/project.js";
import { EXERCISES, student } from "../support/teach-agent.js";

const MARKUP = '<script>alert(1)</script><img src=x onerror="alert(2)">';
const section = (html, id) => html.match(new RegExp(`<section [^>]*id="${id}">.*?</section>`, "s"))?.[0] ?? "";

/** Adds one sound journal line for each list of events, a second apart. */
function extend({ place }, eventLists) {
  let last = readJournal(place).lines.at(-1);
  const texts = eventLists.map((events) => {
    const { v, seq, at } = last.commit;
    const later = new Date(Date.parse(at) + 1000).toISOString();
    last = encodeLine({ v, seq: seq + 1, at: later, prev: last.hash, events, views: {} });
    return `${last.text}\n`;
  });
  appendFileSync(journalFile(place), texts.join(""));
}

test("the page lights the phase, shows a gate's criteria, and writes nothing", async () => {
  const session = await open();
  assert.match(await renderBody(session.place), /aria-current="step"><i[^>]*>1<\/i><b>PLANNING/);
  await session.runTo();
  const journal = session.read(session.file("journal.jsonl"));
  const html = await renderBody(session.place);
  assert.match(
    section(html, "gates"),
    /Attempt 1 <span class="badge pass">pass.*<b>C2<\/b> The final goal is a capability/s,
  );
  assert.match(html, /<h1>How do HTTP caches go stale/);
  assert.equal(session.read(session.file("journal.jsonl")), journal);
});

test("a call shows its instance, duration and cost", async () => {
  const session = await open();
  const { id } = await session.due();
  extend(session, [
    [{ type: "action_claimed", id }],
    [{ type: "instance_assigned", id, instance: "worker-7", scope: "manual" }],
    [{ type: "cost_added", id, usd: 0.25 }],
    [{ type: "action_released", id, failure: "timeout" }],
  ]);
  assert.match(section(await renderBody(session.place), "timeline"), />3s<.*\$0\.25.*worker-7.*timeout/s);
});

test("an ask has a row with its question and answer, and does not lengthen the session", async () => {
  const session = await open();
  await abort(session.place);
  const duration = (html) => html.match(/Duration<\/dt><dd>([^<]+)/)[1];
  const before = duration(await renderBody(session.place));
  await submit(session.place, await ask(session.place, `Why? ${MARKUP}`, null), MANUAL, { reply: "Because." });
  const id = await ask(session.place, "And?", null);
  extend(session, [[{ type: "ask_claimed", id, driver: MANUAL }], [{ type: "ask_closed", id, answer: null }]]);
  const html = await renderBody(session.place);
  assert.match(
    section(html, "timeline"),
    /action-q2.*>1s<.*withdrawn.*action-q1.*cs-scientist-guide.*done.*Why\? &lt;script.*Because\..*action-a1/s,
  );
  assert.equal(duration(html), before);
});

test("markup in a topic, a result and a reply shows as text, and nothing comes from the network", async () => {
  const session = await lesson({ topic: `Why does a pack go stale? ${MARKUP}` });
  await session.runTo("intake");
  await session.step((work) => {
    work.result.plan.objective += ` in a result ${MARKUP}`;
  });
  await session.step((work) => {
    work.reply = `in a reply ${MARKUP}`;
  });
  extend(session, [[{ type: "session_ended", status: "completed", outcome: "SUCCESS", result: null }]]);
  const html = await renderDocument(session.place, { script: null });
  for (const lead of ["stale?", "in a result", "in a reply"]) assert.ok(html.includes(`${lead} &lt;script&gt;`), lead);
  assert.doesNotMatch(html, /<script|<img|@import|url\((?!#)|(?:src|href)="(?!#|data:)/);
});

test("a damaged file or journal line is named, and the rest of the page stays", async () => {
  const session = await open();
  await session.runTo();
  for (const { path } of Object.values(session.state().results)) session.write(session.file(path), "FORGED");
  appendFileSync(journalFile(session.place), "{}\n");
  const html = await renderBody(session.place);
  for (const id of ["gates", "timeline"]) assert.match(section(html, id), /class="damaged">[^<]*has been edited/);
  assert.match(html, /line \d+ is not a journal line/);
  assert.doesNotMatch(html, /FORGED/);
});

test("a page that was already shown notices an edit to an earlier line, and its undoing", async () => {
  const session = await open();
  const [entry] = session.state().recent;
  extend(
    session,
    ["First entry.", "Second entry."].map((summary) => [{ type: "logged", entry: { ...entry, summary } }]),
  );
  const file = journalFile(session.place);
  const sound = readFileSync(file, "utf8");
  const before = await renderBody(session.place);
  assert.match(before, /Second entry\./);
  writeFileSync(file, sound.replace("First entry.", "Other entry."));
  const edited = await renderBody(session.place);
  assert.match(edited, /line \d+ has been edited/);
  assert.doesNotMatch(edited, /(First|Other|Second) entry\./);
  writeFileSync(file, sound);
  assert.equal(await renderBody(session.place), before);
});

test("a file that the journal names outside the session is not shown", async () => {
  const session = await open();
  const [action] = session.state().actions;
  session.write("outside.md", await session.prompt());
  const prompt = { ...action.prompt, path: "../../outside.md" };
  extend(session, [[{ type: "action_reprompted", id: action.id, prompt, notes: [] }]]);
  assert.match(await renderBody(session.place), /outside\.md is outside the session/);
});

test("a stored file that is a link out of the session is not shown", async () => {
  const session = await open();
  const [inside, outside] = [session.file("actions"), "elsewhere"].map((path) => join(session.root, path));
  renameSync(inside, outside);
  symlinkSync(outside, inside, "junction");
  assert.match(await renderBody(session.place), /prompt\.md is outside the session/);
});

test("a lesson shows each question that waits, and withholds its keys until it ends", async () => {
  const session = await lesson();
  const reply = student();
  for (let action = await session.due(); session.state().status === "active"; action = await session.due()) {
    const asking = action.action === "human_gate";
    const question = asking ? await session.prompt() : "";
    // The mode's panel has tests of its own.
    const html = (await renderBody(session.place)).replace(/<div id="work">.*?id="timeline"/s, "");
    assert.equal(/<pre[^>]*>\s*\S/.test(section(html, "waiting")), asking);
    for (const { key } of EXERCISES) assert.ok(!html.includes(key) || question.includes(key), key);
    await (asking ? session.answer(reply(question)) : session.step());
  }
  assert.equal(session.state().status, "completed");
  assert.ok(section(await renderBody(session.place), "timeline").includes(EXERCISES[0].key));
});

test("the page of 10,000 journal lines is bounded, and says what it leaves out", async () => {
  const session = await open();
  const { actions, recent } = session.state();
  const lines = Array.from({ length: 5000 }, (_, at) => [
    [{ type: "action_opened", action: { ...actions[0], id: `x${at}` } }],
    [
      { type: "action_withdrawn", id: `x${at}`, reason: "test" },
      { type: "logged", entry: { ...recent[0], summary: `Entry ${at}.` } },
    ],
  ]);
  extend(session, lines.flat());
  const html = await renderBody(session.place);
  assert.ok(html.length < 1_000_000, `${html.length} characters`);
  assert.match(html, /actions folder: 4921<.*Entry 4999\./s);
  assert.doesNotMatch(html, /Entry 100\./);
});
