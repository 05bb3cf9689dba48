import assert from "node:assert/strict";
import { test } from "node:test";
import { lesson } from "../modes/teach-session.js";
import { converse } from "./conversation.js";

const OPTIONS = ["yes", "no", "stop"];

async function askedForConsent() {
  const session = await lesson({ tutor: { outside: true }, settings: { depth: "quick", yes: true } });
  await session.runTo();
  return session;
}

test("under --yes a mode's question waits, and the manual cycle gives its options", async () => {
  const session = await askedForConsent();
  assert.deepEqual(session.cli(["next", "--json"]).json().actions[0].options, OPTIONS);
  assert.match(session.cli(["next"]).stdout, /May I teach it.*- yes: .*- no: .*- stop: /s);
});

test("under --yes a host is given a mode's options, and their numbers can be typed", async () => {
  const talk = converse((await askedForConsent()).root);
  await talk.command("resume");
  assert.match(talk.shown.at(-1), /May I teach it.*Type one of: 1\. yes, 2\. no, 3\. stop/s);
  await talk.type("2");
  assert.equal(talk.state().memory.sourcesOnly, true);
});
