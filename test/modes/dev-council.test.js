import assert from "node:assert/strict";
import { test } from "node:test";
import { devSession } from "./dev-session.js";

const COUNCIL = { brief: "Where do the counts live?", options: ["In memory", "In SQLite", "In Redis"] };

async function askedForCouncil() {
  const session = await devSession({ depth: "standard" });
  await session.go("design");
  await session.step((work) => Object.assign(work.result, { council: COUNCIL }));
  return session;
}

test("with consent, each defender sees one option, the arbiter all three, and the person's pick becomes a decision", async () => {
  const session = await askedForCouncil();
  await session.answer("convene");
  assert.deepEqual(
    session.state().actions.map(({ branch }) => branch),
    ["A", "B", "C"],
  );
  for (const option of COUNCIL.options) {
    await session.step((work) => {
      assert.deepEqual(
        COUNCIL.options.filter((each) => work.prompt.includes(each)),
        [option],
      );
      work.reply = `CASE: ${option} is best.\nBEST_WHEN: Always.\nWEAKNESS: ${option} has one.`;
    });
  }
  await session.step((work) => {
    assert.match(work.prompt, /DEFENDER_A:[\s\S]*In memory is best[\s\S]*DEFENDER_C:[\s\S]*In Redis is best/);
    work.reply = "SYNTHESIS: It turns on restarts.\nNOT_RECOMMENDED_IF: A with two processes.\nFOR_CURRENT_CONTEXT: B.";
  });
  assert.match(await session.prompt(), /It turns on restarts\./);
  await session.answer("b");
  assert.match(await session.prompt(), /pick after the council[^\n]*\n\nIn SQLite/);
  assert.match(
    session.read(session.file("knowledge_base.md")),
    /\[DECISION\] In SQLite .*Discarded: In memory; In Redis/,
  );
});

test("without consent no one is called, and the designer is told to choose", async () => {
  const session = await askedForCouncil();
  const { calls } = session.state();
  await session.answer("decline");
  assert.match(await session.prompt(), /declined it\. Choose yourself/);
  assert.equal(session.state().calls, calls);
});
