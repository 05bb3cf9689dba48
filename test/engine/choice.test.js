import assert from "node:assert/strict";
import { test } from "node:test";
import { readChoice } from "../../src/engine/choice.ts";
import { verdictFor } from "../support/learn-agent.js";
import { open } from "../support/project.js";

const OPTIONS = ["go", "revise", "abort"];

test("an option is read by name or number, with the words after it as they were typed", () => {
  for (const text of ["revise", " REVISE ", "revise.", "2", "2.", "2) revise", "2.revise"])
    assert.deepEqual(readChoice(OPTIONS, text), { option: "revise", words: "" }, text);
  for (const start of ["revise ", "Revise: ", "revise:", "revise, ", "revise - ", "revise\n", "2: ", "2. revise "])
    assert.deepEqual(
      readChoice(OPTIONS, `${start}use  BigInt\n-1`),
      { option: "revise", words: "use  BigInt\n-1" },
      start,
    );
  assert.equal(readChoice(OPTIONS, "revise ./a.js").words, "./a.js");
  assert.equal(readChoice(OPTIONS, "revise --force is wrong").words, "--force is wrong");
});

test("text that only starts like an option, or names two, is refused", () => {
  for (const text of ["good", "go-to", "revised", "1.5", "2,000 is too few", "0", "4", "1. abort", "use BigInt"])
    assert.throws(() => readChoice(OPTIONS, text), /not one of the options/, text);
});

async function blocked() {
  const session = await open();
  await session.runTo("contract");
  await session.step((work) => {
    work.reply = verdictFor(work.prompt)
      .replace("VERDICT: PASS", "VERDICT: HUMAN_REQUIRED")
      .replace("HUMAN_QUESTIONS: none", "HUMAN_QUESTIONS:\n- Which cache?");
  });
  const { id } = await session.due();
  return { session, answer: (text) => session.cli(["answer", id, text]) };
}

test("an option and its words answer both questions, and the session still verifies", async () => {
  const { session, answer } = await blocked();
  assert.equal(answer("Retry: a CDN's").code, 0);
  assert.equal((await session.due()).action, "invoke_agent");
  assert.match(await session.prompt(), /a CDN's/);
  assert.equal(session.cli(["verify"]).code, 0);
});

test("words after an option that takes none are refused, and the question stays open", async () => {
  const { session, answer } = await blocked();
  const { seq } = session.state();
  for (const text of ["override but mention CDNs", "abort if it fails again", "4 please"]) {
    const { code, stderr } = answer(text);
    assert.equal(code, 1);
    assert.match(stderr, /takes no words after it, so nothing was done/);
  }
  assert.equal(session.state().seq, seq);
});

test("a sentence that begins with an option's number keeps that number", () => {
  assert.deepEqual(readChoice(OPTIONS, "2 tests are missing"), { option: "revise", words: "2 tests are missing" });
});
