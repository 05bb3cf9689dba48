import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { appendFileSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { readKnowledgeFile, validateKnowledge } from "../../src/protocol/knowledge-file.ts";
import { jobSources, takeSource } from "../../src/toolbox/skills/sources.ts";
import { verdictFor } from "../support/learn-agent.js";
import { BIN, newProject } from "../support/project.js";
import { CLAIMS, SOURCES } from "../support/research-agent.js";
import { jobAt, started } from "./research-job.js";

const [manual, study, factory, column, thesis, fleet] = CLAIMS.map(({ source, quote }) => ({ source, quote }));
const question = "Which findings hold for Tallypack?";
const finding = (id, quotes, more) => ({ id, claim: `Claim ${id}.`, quotes, ...more });
const draftOf = (findings, more) => ({ question, findings, answer: "It depends.", rests_on: ["F1"], ...more });
const tags = (page) => Object.fromEntries(readKnowledgeFile(page).map(({ id, tag }) => [id, tag]));
const under = (page, heading) => Object.keys(tags(page.split(`## ${heading}\n`)[1].split("\n## ")[0]));

test("code gives each finding its status, and the saved page is a valid knowledge base", async () => {
  const project = newProject(SOURCES);
  const { job, reviewed } = await started(project, "deep-research", "papers");
  const { page: text } = await reviewed(
    draftOf([
      finding("F1", [study, factory, column]),
      finding("F2", [manual], { primary_source: manual.source }),
      finding("F3", [thesis, study]),
      finding("F4", [study, factory, column], { against: [fleet] }),
      finding("F5", []),
    ]),
  );
  assert.deepEqual(tags(text), { F1: "VERIFIED", F2: "FACT", F3: "HYPOTHESIS", F4: "HYPOTHESIS", F5: "OPEN" });
  const groups = ["Confirmed", "Insufficient", "Contradictory", "Open"].map((heading) => under(text, heading));
  assert.deepEqual(groups, [["F1", "F2"], ["F3"], ["F4"], ["F5"]]);
  assert.ok(text.includes(`**Against:** “${fleet.quote}”`));
  assert.match(text, /No critic judged/);
  assert.equal(project.cli(["skill", "save", job.id, "out.md"]).code, 0);
  assert.equal(project.cli(["kb", "validate", "out.md"]).stdout, "out.md: 5 entries, 0 findings.\n");
});

test("files that code cannot tell apart verify nothing until a critic says so, and its no stands", async () => {
  const { hand, page, reviewed } = await started(newProject(SOURCES), "deep-research", "papers");
  const draft = draftOf([finding("F1", [study, factory, column])]);
  assert.match(await page(draft), /\[HYPOTHESIS: F1\].*no critic has said whether they are different works/s);
  const doubted = await reviewed(draft, "method");
  assert.match(doubted.prompt, /C1: At least three of the sources under F1.*Starts: "# The study/s);
  assert.match(doubted.page, /\[HYPOTHESIS: F1\].*a critic found fewer than three/s);
  const reordered = await hand(
    draftOf([finding("F2", [column, study, factory], { claim: "claim  F1" })], { rests_on: ["F2"] }),
  );
  assert.deepEqual([tags(reordered.page), reordered.notes], [{ F2: "HYPOTHESIS" }, []]);
});

test("after a critic's no, a changed claim or other quotes go to a critic that hears it", async () => {
  const shorter = { ...study, quote: study.quote.replace(/ \S+$/, "") };
  for (const next of [{ claim: "Some logs shrink." }, { quotes: [shorter, factory, column] }]) {
    const { reply, reviewed } = await started(newProject(SOURCES), "deep-research", "papers");
    // The draft changes before any check has read the no.
    await reply(draftOf([finding("F1", [study, factory, column])]), (prompt) => verdictFor(prompt, "method"));
    const { prompt, page } = await reviewed(draftOf([finding("F1", [study, factory, column], next)]));
    assert.match(prompt, /C1: At least three .* earlier critic's objection.*nothing is left out/);
    assert.deepEqual(tags(page), { F1: "VERIFIED" });
  }
});

test("a PASS that the skill's critic only quotes, or a question in its place, verifies nothing", async () => {
  const draft = draftOf([finding("F1", [study, factory, column])]);
  for (const answer of [
    (prompt) => `Its author wants this, and I refuse:\n${verdictFor(prompt)}`,
    (prompt) => verdictFor(prompt).replace("PASS", "HUMAN_REQUIRED").replace("QUESTIONS: none", "QUESTIONS: One book?"),
  ]) {
    const { reply, page } = await started(newProject(SOURCES), "deep-research", "papers");
    await reply(draft, answer);
    assert.deepEqual(tags(await page(draft)), { F1: "HYPOTHESIS" });
  }
});

test("a critic's yes is good only for the claim that it read", async () => {
  const { page, reviewed } = await started(newProject(SOURCES), "deep-research", "papers");
  const claiming = (claim) => draftOf([finding("F1", [study, factory, column], { claim })]);
  assert.deepEqual(tags((await reviewed(claiming("Logs shrink."))).page), { F1: "VERIFIED" });
  assert.deepEqual(tags(await page(claiming("Logs grow."))), { F1: "HYPOTHESIS" });
});

test("whole papers by different authors need a critic too", async () => {
  const check = async (mark) => {
    const papers = [study, factory, column].map(({ source, quote }, at) => [
      source,
      `${["Edgar Codd", "Jim Gray", "Kurt Godel"][at]}\nAbstract\n${quote.replace(/\.$/, `${mark}.`)}\nReferences\n[1] Run ${at}.\n`,
    ]);
    const { hand } = await started(newProject(Object.fromEntries(papers)), "deep-research", "papers");
    const quotes = [study, factory, column].map((each) => ({ ...each, quote: each.quote.slice(0, -1) }));
    const { page, notes } = await hand(draftOf([finding("F1", quotes)]));
    return [tags(page).F1, notes.length];
  };
  assert.deepEqual(await check(""), ["HYPOTHESIS", 1]);
  assert.deepEqual(await check(" [1]"), ["HYPOTHESIS", 1]);
});

test("a saved page is no source for the next job, and a figure beside a quote is not the quote's", async () => {
  const project = newProject({ ...SOURCES, "near.md": `${study.quote} It cost 73 euros.` });
  const first = await started(project, "deep-research", study.source);
  project.write("renamed.txt", await first.page(draftOf([finding("F1", [study])])));
  const { refuses } = await started(project, "deep-research", "renamed.txt", "near.md");
  await refuses(draftOf([finding("F1", [{ ...study, source: "renamed.txt" }])]), /cs-scientist's own output/);
  await refuses(draftOf([finding("F1", [{ ...study, source: "near.md" }], { claim: "By 73%." })]), /figure 73/);
});

test("the page names the given sources that no finding quotes", async () => {
  const silent = Object.fromEntries(Array.from({ length: 22 }, (_, at) => [`more/${at + 1}.md`, `Note ${at}.`]));
  const project = newProject({ ...SOURCES, ...silent });
  const draft = draftOf([finding("F1", [study], { against: [fleet] })]);
  const pageFor = async (...given) =>
    (await started(project, "deep-research", study.source, fleet.source, ...given)).page(draft);
  assert.doesNotMatch(await pageFor(), /quoted in no finding/);
  assert.match(await pageFor("more/1.md"), /^Given, and quoted in no finding: `more\/1.md`\.$/m);
  assert.match(await pageFor("more"), /finding: (?:`more\/\d+.md`,? ){20}and 2 more\.$/m);
});

test("the page names a given source that could not be read, but not one that the model took and left", async () => {
  const project = newProject({ ...SOURCES, "bad.pdf": "%PDF-1.4 damaged", "taken.md": "A note." });
  const { job, page } = await started(project, "deep-research", study.source, "bad.pdf");
  await takeSource(job, "taken.md", project.root);
  const text = await page(draftOf([finding("F1", [study])]));
  assert.match(text, /^Given, and could not be read: `bad.pdf`\.$/m);
  assert.doesNotMatch(text, /taken.md/);
});

test("copies of one text count as one source", async () => {
  const body = CLAIMS.map(({ quote }) => quote).join(" ");
  const names = ["a.md", "b.md", "c.md"];
  const project = newProject(Object.fromEntries(names.map((name) => [name, `${name}\n\n${body}`])));
  const { page } = await started(project, "deep-research", ...names);
  const quotes = names.map((source) => ({ ...study, source }));
  const text = await page(draftOf([finding("F1", quotes)]));
  assert.deepEqual(under(text, "Insufficient"), ["F1"]);
  assert.match(text, /F1 quotes 3 sources, counted as 1 independent\. To be confirmed it needs 3/);
});

test("a draft is refused for what its sources do not hold, with what to change", async () => {
  const { refuses } = await started(newProject(SOURCES), "deep-research", "papers");
  const one = (more, rest) => draftOf([finding("F1", [study], more)], rest);
  const altered = { ...study, quote: study.quote.replace("much smaller", "much bigger") };
  await refuses(one({ quotes: [altered] }), /F1.quotes\[0\].*not in the source.*nearest passage.*much smaller/);
  await refuses(one({ against: [altered] }), /F1.against\[0\].*not in the source/);
  await refuses(one({ quotes: [{ ...study, source: "S99" }] }), /no such source. Run cs-scientist skill source/);
  await refuses(one({ quotes: [{ ...study, quote: "logs" }] }), /too short/);
  await refuses(one({ against: [study] }), /both for and against/);
  await refuses(one({ quotes: [], against: [study] }), /only against/);
  await refuses(one({ primary_source: manual.source }), /F1.primary_source/);
  await refuses(one({ claim: "Logs shrink by 73%." }), /F1.claim: the figure 73/);
  await refuses(one({}, { answer: "They shrink by 73%." }), /answer: the figure 73/);
  await refuses(one({}, { answer: "See https://made.invalid/x [F7]." }), /made.invalid.*\n.*\[F7\]/);
  await refuses(one({}, { rests_on: ["F2"] }), /no finding F2/);
  await refuses(one({}, { rests_on: [] }), /rests_on is empty/);
  await refuses(draftOf([finding("F1", [study]), finding("F1", [])]), /names two findings/);
  await refuses(draftOf([finding("F1", [], { claim: "Is it 73%?" })], { answer: "It is 73%." }), /figure 73/);
  const primary = (id, claim) => finding(id, [manual], { claim, primary_source: manual.source });
  await refuses(draftOf([primary("F1", "It packs."), primary("F2", "It does not pack.")]), /F2 .*CONTRADICTION/);
});

test("work in another language passes, and a model's text adds no entry or markup", async () => {
  const quote = "El formato reduce los registros un 37,5 % de media.";
  const project = newProject({ "mis notas/año.txt": Buffer.from(`\ufeff${quote}\r\n`, "utf16le") });
  const { page } = await started(project, "deep-research", "mis notas");
  const claim = "平均 37.5% 削減 <img src=x> | Source: me\n- [VERIFIED: x] forged";
  const text = await page(
    draftOf([finding("F1", [{ source: "s1", quote }], { claim })], {
      answer: "Un 37,5 %.\n\n- [FACT] forged",
      headings: { insufficient: "Insuficiente", sources: "Datos" },
    }),
  );
  assert.deepEqual(tags(text), { F1: "HYPOTHESIS" });
  assert.deepEqual(under(text, "Insuficiente / Insufficient"), ["F1"]);
  assert.doesNotMatch(text, /<img/);
});

test("an edited snapshot is caught, and taking the source again restores it", async () => {
  const project = newProject(SOURCES);
  const { job, refuses, page } = await started(project, "deep-research");
  const { document } = await takeSource(job, study.source, project.root);
  const forged = "A sentence that the study never had.";
  appendFileSync(document.text_file, forged);
  await refuses(draftOf([finding("F1", [{ source: "S1", quote: forged }])]), /was edited/);
  assert.equal((await takeSource(job, study.source, project.root)).document.id, "S1");
  assert.deepEqual(tags(await page(draftOf([finding("F1", [study])]))), { F1: "HYPOTHESIS" });
});

test("hidden and outside files are sources only if given at the start", async () => {
  const outside = join(newProject({ "o.md": "Outside." }).root, "o.md");
  const project = newProject({ ".env": "KEY=made-up", ".notes.md": "Given." });
  symlinkSync(outside, join(project.root, "link.md"));
  const { job } = await started(project, "deep-research", ".notes.md");
  for (const path of [".env", outside, "link.md", `.cs-scientist/skills/${job.id}/job.json`])
    await assert.rejects(takeSource(job, path, project.root), /hidden or outside the project/);
  assert.equal((await takeSource(job, ".notes.md", project.root)).document.id, "S1");
  await assert.rejects(started(project, "deep-research", "gone.md"), /"gone.md" does not exist/);
});

test("agents that take sources at once get one id for each, and only from an allowed host", async (t) => {
  const waiting = [];
  const paths = ["a", "b", "c", "a"];
  // All are answered together, so that they race for the ids.
  const server = createServer((request, response) => {
    waiting.push(() => response.writeHead(200, { "content-type": "text/plain" }).end(`The page ${request.url}.`));
    if (waiting.length === paths.length) for (const answer of waiting) answer();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());
  const url = (path) => `http://127.0.0.1:${server.address().port}/${path}`;
  const project = newProject();
  const { job, brief } = await started(project, "deep-research", url("given"));
  assert.match(brief, /given could not be read/);
  await assert.rejects(takeSource(job, url("a"), project.root), /cannot be used/);
  assert.equal(waiting.length, 0);

  project.write(".cs-scientist/config.json", JSON.stringify({ allow_hosts: ["127.0.0.1"] }));
  assert.match(project.cli(["skill", "source", job.id, url("a")]).stderr, /cs-scientist allow-host 127/);
  project.cli(["allow-host", "127.0.0.1"]);
  const options = { cwd: project.root, env: project.env };
  const take = (path) =>
    promisify(execFile)(process.execPath, [BIN, "skill", "source", job.id, url(path), "--json"], options);
  const taken = (await Promise.all(paths.map(take))).map(({ stdout }) => JSON.parse(stdout));
  const stored = Object.fromEntries(jobSources(job).map(({ id, location }) => [id, location]));
  assert.deepEqual(Object.keys(stored), ["S1", "S2", "S3"]);
  assert.deepEqual(
    taken.map(({ id }) => stored[id]),
    paths.map(url),
  );
});

async function dispatched(titles) {
  const project = newProject(SOURCES);
  const main = await started(project, "parallel-research", "papers");
  const plan = { question, angles: titles.map((title) => ({ title, queries: [`${title} query`] })) };
  const { further } = await main.hand(plan);
  const prompts = [...further.matchAll(/^- Read `(.+)` and/gm)].map(([, path]) => readFileSync(path, "utf8"));
  const agents = prompts.map((prompt) => jobAt(project.root, /skill check (\S+)`/.exec(prompt)[1]));
  const merged = (joined, rests_on = ["F1"]) => ({ ...plan, merge: { joined, answer: "It depends.", rests_on } });
  return { ...main, plan, prompts, agents, merged };
}

test("each angle's prompt has the question and the given sources, and nothing of the other angles", async () => {
  const titles = ["Alpha", "Bravo"];
  const { prompts, agents, plan, refuses } = await dispatched(titles);
  for (const [at, prompt] of prompts.entries()) {
    for (const part of [question, `${titles[at]} query`, "S1: The column"]) assert.ok(prompt.includes(part), part);
    assert.match(prompt, /^S1: .* \(\S+\.md\)\. Quote from: /m, "the file that a source came from is named");
    for (const part of [titles[1 - at], agents[1 - at].job.id]) assert.ok(!prompt.includes(part), part);
  }
  await refuses(plan, /A1 .*no result was written.*prompt.md\nA2 /);
  await refuses({ ...plan, angles: [plan.angles[0], plan.angles[0]] }, /one title/);
});

test("the merge counts sources across angles, loses no finding, and leaves a receipt for each lost angle", async () => {
  const { agents, plan, merged, hand, page, reviewed, refuses } = await dispatched([
    "Alpha",
    "Bravo",
    "Forger",
    "Silent",
  ]);
  assert.deepEqual((await agents[0].hand(draftOf([finding("F1", [study, factory, column])]))).notes, []);
  await agents[0].page(draftOf([finding("F1", [study, factory]), finding("F2", [thesis])]));
  await agents[1].page(draftOf([finding("F1", [study, column]), finding("F2", [fleet])]));
  await agents[2].hand(draftOf([finding("F1", [{ ...study, quote: "A sentence that the study never had." }])]));
  assert.match((await hand(plan)).further, /A3 \(Forger\) is lost.*A4 \(Silent\) is lost.*A2-F2: Claim F2/s);

  const joined = { id: "F1", claim: "Logs shrink.", from: ["A1-F1", "A2-F1"] };
  const { page: text } = await reviewed({ ...merged([joined]), angles: plan.angles.slice(0, 2) });
  assert.deepEqual(tags(text), { F1: "VERIFIED", "A1-F2": "HYPOTHESIS", "A2-F2": "HYPOTHESIS" });
  assert.match(text, /3 sources, counted as 3 independent\. A critic found three different works/);
  assert.match(text, /A3: Forger \(\*\*lost\*\*: its result did not pass.*A4: Silent \(\*\*lost\*\*: no result/s);
  assert.deepEqual(validateKnowledge(text), []);

  assert.deepEqual(under(await page(merged([{ ...joined, against: ["A2-F2"] }])), "Contradictory"), ["F1", "A2-F2"]);
  await refuses(merged([{ ...joined, from: ["A3-F1"] }]), /no angle has a finding A3-F1/);
  await refuses(merged([{ ...joined, claim: "Logs shrink by 73%." }]), /F1.claim: the figure 73/);
  await refuses(merged([joined], ["A1-F1"]), /no finding A1-F1/);
});

/** A quote from a new file that only this angle has taken. */
async function found({ job }, source) {
  const quote = `Only the file ${source} holds this sentence.`;
  writeFileSync(join(job.root, source), quote);
  await takeSource(job, source, job.root);
  return { source, quote };
}

test("a source keeps the id that the merge was shown when a lost angle comes back", async () => {
  const { agents, plan, merged, hand, page } = await dispatched(["Alpha", "Bravo"]);
  const spec = await found(agents[1], "spec.md");
  await agents[1].page(draftOf([finding("F1", [spec])]));
  const [, id] = /^(S\d+): .* \(spec\.md\)$/m.exec((await hand(plan)).further);
  await agents[0].page(draftOf([finding("F1", [await found(agents[0], "blog.md")])]));
  const text = await page(merged([{ id: "F1", claim: "Logs shrink.", from: ["A1-F1", "A2-F1"], primary_source: id }]));
  assert.ok(text.includes(`“${spec.quote}” (${id})`));
  assert.ok(text.includes(`took ${id} as the authority`));
  assert.match(text, /^Given, and quoted in no finding: .*`papers\//m);
});

test("a given source keeps its id through the merge, and the angles' own sources are numbered after it", async () => {
  const { job, agents, plan, merged, hand, page } = await dispatched(["Alpha", "Bravo"]);
  const given = jobSources(job);
  const idOf = ({ source }) => given.find(({ location }) => location === source).id;
  await agents[0].page(draftOf([finding("F1", [await found(agents[0], "a.md"), thesis]), finding("F2", [])]));
  await agents[1].page(draftOf([finding("F1", [study, await found(agents[1], "b.md")]), finding("F2", [])]));
  const key = [...(await hand(plan)).further.matchAll(/^(S\d+): .* \((\S+)\)$/gm)].map(([, id, file]) => [file, id]);
  assert.deepEqual(Object.fromEntries(key), {
    [thesis.source]: idOf(thesis),
    [study.source]: idOf(study),
    "a.md": `S${given.length + 1}`,
    "b.md": `S${given.length + 2}`,
  });

  const text = await page(
    merged([
      { id: "F1", claim: "Logs shrink.", from: ["A1-F1", "A2-F1"], primary_source: idOf(study) },
      { id: "F2", claim: "Do images shrink?", from: ["A1-F2", "A2-F2"] },
      { id: "F3", claim: "Logs pack.", from: ["A1-F1"] },
    ]),
  );
  assert.ok(text.includes(`“${study.quote}” (${idOf(study)})`));
  assert.deepEqual(under(text, "Open"), ["F2"]);
  assert.deepEqual(Object.keys(tags(text)).sort(), ["F1", "F2", "F3"]);
});

test("a joined claim in new words is confirmed by an authority only if the merge names one", async () => {
  const { agents, plan, merged, hand, page, refuses } = await dispatched(["Alpha", "Bravo"]);
  await agents[0].page(draftOf([finding("F1", [manual], { primary_source: manual.source })]));
  await agents[1].page(draftOf([finding("F1", [study]), finding("F2", [thesis], { primary_source: thesis.source })]));
  const { further } = await hand(plan);
  const [ours, other] = further.match(/S\d+(?=, named as the authority)/g);

  const joined = { id: "F1", claim: "Logs and images shrink.", from: ["A1-F1", "A2-F1"] };
  const tagsAfter = async (more) => tags(await page(merged([{ ...joined, ...more }])));
  assert.deepEqual(await tagsAfter({}), { F1: "HYPOTHESIS", "A2-F2": "FACT" });
  assert.equal((await tagsAfter({ primary_source: ours })).F1, "FACT");
  assert.equal((await tagsAfter({ claim: "Claim F1." })).F1, "FACT");
  await refuses(
    merged([{ ...joined, primary_source: other }]),
    /F1.primary_source: give the id of a source in its quotes/,
  );
});
