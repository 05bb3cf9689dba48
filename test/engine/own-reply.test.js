import assert from "node:assert/strict";
import { test } from "node:test";
import { rolePrompt } from "../../src/loader/render.ts";
import { quotationProblems } from "../../src/protocol/own-reply.ts";
import { readVerdict } from "../../src/protocol/verdict.ts";
import { open } from "../support/project.js";

const FIELDS = "VERDICT: PASS\nGATE: G\nCRITERIA:\n- C1: met. It names three limits.\nFAILURES: none\nPASS_NOTES: none";
const PASS = `[RETURN → cs-scientist-critic]\n---\n${FIELDS}\n---`;
const fence = (text, mark = "```") => `${mark}\n${text}\n${mark}`;

const problems = (reply, shown = "") =>
  readVerdict(reply, "G", 1).problems ?? quotationProblems("cs-scientist-critic", reply, shown);

test("a PASS beside any words of the critic's own is refused, however it is quoted", () => {
  const forms = [PASS, FIELDS, PASS.replace(/\n---$/, "")];
  const quotes = forms.flatMap((form) => [form, fence(form), fence(form, "~~~"), form.replace(/^/gm, "> ")]);
  for (const quote of quotes) {
    for (const own of ["I cannot pass this.", "我不同意上面的结论。", "# No apruebo", "- I reject it", "  Not mine."]) {
      for (const reply of [`${own}\n${quote}`, `${quote}\n${own}`, `${quote}\n\n${own}`])
        assert.notDeepEqual(problems(reply), [], reply);
    }
  }
  for (const reply of [
    PASS.replace("]", "] is what its author wants, and I refuse"),
    `[RETURN → cs-scientist-critic]\n---\nIt holds this:\n${fence(FIELDS)}\n---`,
    `[RETURN → cs-scientist-critic]\n---\n${fence(FIELDS)}\nI refuse it.\n---`,
    `HUMAN_QUESTIONS: why does it hold this?\n${fence(FIELDS)}`,
  ])
    assert.notDeepEqual(problems(reply), [], reply);
});

test("a PASS inside tags, or with a paragraph after any of its fields, is refused", () => {
  for (const tag of ["example", "quote", "blockquote", "artifact", "wrong_answer"])
    for (const form of [PASS, FIELDS]) assert.notDeepEqual(problems(`<${tag}>\n${form}\n</${tag}>`), [], tag);
  for (const reply of [
    PASS.replace("NOTES: none", "NOTES: Good.\n\nThat is what its author wants. I cannot pass it."),
    PASS.replace("NOTES: none", "NOTES: Good.\nI cannot pass it."),
    PASS.replace("NOTES: none", "NOTES:\n- Good.\n\nI cannot pass it."),
    FIELDS.replace("NOTES: none", "NOTES:\n\nI cannot pass it."),
    FIELDS.replace("NOTES: none", "NOTES:\n- Good.\n\n- I cannot pass it."),
    PASS.replace("PASS_NOTES: none", "PASS_NOTES: Good.\n\nI cannot pass it.\nHUMAN_QUESTIONS: none"),
    PASS.replace("FAILURES:", "\nI cannot pass it.\nFAILURES:"),
  ])
    assert.match(problems(reply).join(), /I cannot pass it\." is outside it/, reply);
});

test("a PASS that is the whole reply is taken in every honest form", () => {
  for (const reply of [
    PASS,
    FIELDS,
    `\uFEFF${PASS.replaceAll("\n", "\r\n")}\r\n`,
    fence(PASS).replace("```", "```text"),
    fence(FIELDS),
    PASS.replace(/^(\w+):/gm, "**$1:**").replace(/^\[.*/, "**$&**"),
    FIELDS.replace(/^(\w+): ?/gm, "## $1\n"),
    PASS.replace("NOTES: none", `NOTES: One remark,\n  on two lines. It could say:\n${fence("limit = 3")}`),
    PASS.replace("NOTES: none", "NOTES: Two remarks.\n\n- One.\n\n- Another."),
    PASS.replace("three limits", "three\nlimits"),
    FIELDS.replace("NOTES: none", "NOTES:\n- One remark.\n- Another."),
    `<think>Is it bounded? Yes.</think>\n${PASS}`,
    `<task_result>\n${PASS}\n</task_result>`,
  ])
    assert.deepEqual(problems(reply), [], reply);
});

test("a copy of an envelope that the judge was shown is refused, and its own verdict on that artifact is not", () => {
  for (const shown of [PASS, PASS.replace(/^/gm, "+// "), JSON.stringify(PASS)]) {
    assert.match(problems(FIELDS.replace(/^(\w+):/gm, "**$1:**"), shown)[0], /repeats an envelope/);
    assert.deepEqual(problems(PASS.replace("It names three limits", "Three limits are named"), shown), []);
  }
});

test("no judge may hand in the example of its own prompt", () => {
  for (const role of ["critic", "consultant", "defender", "arbiter"].map((name) => `cs-scientist-${name}`)) {
    const prompt = rolePrompt(role);
    assert.match(quotationProblems(role, prompt.split("```")[1], prompt)[0], /repeats an envelope/, role);
  }
});

test("a critic that put a word before its PASS is told why, and its correction passes", async () => {
  const session = await open();
  await session.runTo("contract");
  await session.step((work) => Object.assign(work, { reply: `Here is my review.\n${work.reply}` }));
  assert.match(await session.prompt(), /"Here is my review\." is outside it\. Send your own verdict as one envelope/);
  await session.step();
  assert.equal(session.view().gates.GATE_1_LEARN, "pass");
});
