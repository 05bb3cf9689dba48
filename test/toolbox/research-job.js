// A checked skill's job in this process.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { begin, check } from "../../src/toolbox/skills/cycle.ts";
import { openJob } from "../../src/toolbox/skills/job.ts";
import { verdictFor } from "../support/learn-agent.js";

export async function started({ root }, name, ...inputs) {
  const begun = await begin(root, root, name, inputs);
  return { ...jobAt(root, begun.job), brief: begun.brief };
}

export function jobAt(root, id) {
  const job = openJob(root, id);
  const hand = (draft) => {
    writeFileSync(join(job.dir, "draft.json"), JSON.stringify(draft));
    return check(job);
  };
  const reply = async (draft, answer) => {
    const { notes } = await hand(draft);
    const prompt = readFileSync(/^- Read `(.+)` and/m.exec(notes[0])[1], "utf8");
    writeFileSync(/reply to `(.+)`/.exec(prompt)[1], answer(prompt));
    return prompt;
  };
  return {
    job,
    hand,
    reply,
    async page(draft) {
      const checked = await hand(draft);
      assert.equal(checked.problems, undefined);
      return checked.page;
    },
    /** Has a critic answer what the check asks, and gives its prompt and the page that follows. */
    async reviewed(draft, failure) {
      const prompt = await reply(draft, (asked) => verdictFor(asked, failure));
      return { prompt, ...(await hand(draft)) };
    },
    async refuses(draft, pattern) {
      assert.match((await hand(draft)).problems?.join("\n") ?? "It passed.", pattern);
    },
  };
}
