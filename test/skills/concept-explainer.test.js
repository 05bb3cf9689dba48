import assert from "node:assert/strict";
import { test } from "node:test";
import { skillJob } from "./job.js";

const shared = (answer) => ({
  explanation: "Halve the range each time.",
  terms: [{ term: "sorted", meaning: "in order" }],
  question: "How many looks for 4,000 names?",
  answer,
});
const ALL = {
  concept: "Binary search",
  in_short: "It finds an item in a sorted list by halving.",
  accessible: { ...shared("Twelve."), analogy: "A dictionary.", analogy_breaks: "People guess the page." },
  practitioner: {
    ...shared("12."),
    worked_example: "Find 7:\n\n```py\nwhile lo < hi:\n    mid = (lo + hi) // 2\n```",
    when_to_use: "On sorted arrays.",
    pitfalls: ["`lo + hi` can overflow."],
  },
  researcher: { ...shared("⌈log₂ 4001⌉."), statement: "It is optimal.", limits: ["Only among comparisons."] },
};
const explainer = (...inputs) => skillJob("concept-explainer", ALL, { inputs });

test("each level has its own parts, the answers come last, and the page says that it is unchecked", async () => {
  const page = await (await explainer()).page((draft) => (draft.notice = "Sin comprobar."));
  assert.equal(
    page.match(/(?<=^#{2,3} ).*/gm).join("; "),
    "In plain words; An analogy; Where it breaks; Check yourself; " +
      "In practice; A worked example; When to use it; Pitfalls; Check yourself; " +
      "In depth; Precise statement; Limits; Check yourself; Answers",
  );
  assert.ok(page.includes("## In plain words\n\n**Terms**\n\n- **sorted**: in order\n"));
  assert.ok(page.includes("```py\nwhile lo < hi:\n    mid = (lo + hi) // 2\n"));
  assert.ok(page.indexOf("Twelve.") > page.indexOf("## Answers"));
  assert.match(page, /> Sin comprobar\. \(the model's translation\)\n>\n> This is a model's account.*not its truth/);
});

test("the levels written are the levels asked for", async () => {
  const job = await explainer("Researcher");
  assert.deepEqual(job.brief.match(/(?<=^- `)\w+/gm), ["researcher"]);
  await job.refuses(undefined, /"accessible" was not asked for/, /"practitioner" was not asked for/);
  const page = await job.page((draft) => Object.assign(draft, { accessible: null, practitioner: undefined }));
  assert.deepEqual(page.match(/(?<=^## ).*/gm), ["In depth", "Answers"]);
  const all = await explainer("all");
  await all.refuses((draft) => delete draft.researcher, /"researcher" is missing/);
  await all.refuses((draft) => delete draft.accessible.analogy_breaks, /accessible\.analogy_breaks/);
  await assert.rejects(explainer("monads"), { exitCode: 2, message: /"monads" is not a level/ });
});

test("a reference is refused wherever it is, while dates, named results and example addresses pass", async () => {
  const job = await explainer();
  const saying = (text) => (draft) => draft.researcher.limits.push(text);
  for (const text of [
    "See https://papers.example.io/1.",
    "As Knuth (1971) shows.",
    "It is known (Bentley, 1986).",
    "By Pérez et al. it holds.",
    "See `10.1145/358027.358041`.",
    "In `arXiv:1706.03762`.",
    "See https://example.com.mirror.net/paper",
  ])
    await job.refuses(saying(text), /reads as a reference/);
  for (const text of [
    "Bayes' theorem was published in 1763.",
    "A page at https://app.example.com/a calls http://localhost:3000.",
    "Call `fetch('https://api.shop.io')`, then `new Date(2020)` or `Buffer (2048)`.",
    "二分探索は1946年に発表された。a[1] を見る。",
  ])
    await job.page(saying(text));
});
