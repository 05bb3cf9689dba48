import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { appendFileSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { sourcesOf } from "../../src/engine/sources.ts";
import { readKnowledgeFile } from "../../src/evidence/knowledge/entries.ts";
import { validateKnowledge } from "../../src/evidence/knowledge/validate.ts";
import { checkJob } from "../../src/runtime/jobs/check.ts";
import { takeSource } from "../../src/runtime/jobs/source.ts";
import { perform } from "../../src/runtime/perform.ts";
import { sceneOf } from "../../src/runtime/world.ts";
import { peek } from "../../src/store/load.ts";
import { verdictFor } from "../support/learn-agent.js";
import { BIN, newProject, open } from "../support/project.js";
import { CLAIMS, SOURCES } from "../support/research-agent.js";
import { started as startedJob } from "./job.js";

const [manual, study, factory, column, thesis, fleet] = CLAIMS.map(({ source, quote }) => ({ source, quote }));
const question = "Which findings hold for Tallypack?";
const finding = (id, quotes, more) => ({ id, claim: `Claim ${id}.`, quotes, ...more });
const draftOf = (findings, more) => ({ question, findings, answer: "It depends.", rests_on: ["F1"], ...more });
const tags = (page) => Object.fromEntries(readKnowledgeFile(page).map(({ id, tag }) => [id, tag]));
const under = (page, heading) => Object.keys(tags(page.split(`## ${heading}\n`)[1].split("\n## ")[0]));
const jobSources = ({ place }) => sourcesOf(sceneOf(place, peek(place)));
const promptsIn = (text) => [...text.matchAll(/^- Read `(.+)` and/gm)].map(([, path]) => readFileSync(path, "utf8"));

async function started(project, name, ...inputs) {
  const job = await startedJob(project, name, ...inputs);
  const reply = async (draft, answer) => {
    const [prompt] = promptsIn((await job.hand(draft)).notes.join("\n"));
    writeFileSync(/reply to `(.+)`/.exec(prompt)[1], answer(prompt));
    return prompt;
  };
  return {
    ...job,
    job,
    reply,
    take: (named) => takeSource(project.root, job.id, named),
    /** Has a critic answer what the check asks, and gives its prompt and the page that follows. */
    async reviewed(draft, failure) {
      const prompt = await reply(draft, (asked) => verdictFor(asked, failure));
      return { prompt, ...(await job.hand(draft)) };
    },
  };
}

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
  assert.deepEqual(tags(text), {
    F1: "VERIFIED",
    F2: "FACT",
    F3: "HYPOTHESIS",
    F4: "HYPOTHESIS",
    P6: "HYPOTHESIS",
    X1: "OPEN",
    Q1: "OPEN",
  });
  const groups = ["Findings", "Hypotheses", "Open questions"].map((heading) => under(text, heading));
  assert.deepEqual(groups, [
    ["F1", "F2"],
    ["F3", "F4", "P6"],
    ["X1", "Q1"],
  ]);
  assert.ok(text.includes(`which contradicts a finding\n\n> “${fleet.quote}”`));
  assert.match(text, /id: F4 -->\n\nWhy: a quote stands against it/);
  assert.match(text, /No critic judged/);
  assert.equal(project.cli(["skill", "save", job.id, "out.md"]).code, 0);
  assert.equal(project.cli(["kb", "validate", "out.md"]).stdout, "out.md: 7 entries, 0 findings.\n");
  assert.deepEqual(tags(readFileSync(join(job.dir, "knowledge_base.md"), "utf8")), tags(text));
  const verified = project.cli(["verify", job.dir, "--strict"]);
  assert.equal(verified.code, 0, verified.stdout + verified.stderr);
});

test("files that code cannot tell apart verify nothing until a critic says so, and its no stands", async () => {
  const { hand, page, reviewed } = await started(newProject(SOURCES), "deep-research", "papers");
  const draft = draftOf([finding("F1", [study, factory, column])]);
  assert.match(await page(draft), /\[HYPOTHESIS: F1\].*no critic has said whether its sources are different works/s);
  const doubted = await reviewed(draft, "method");
  assert.match(doubted.prompt, /C1: At least three of the sources under F1.*Starts: "# The study/s);
  assert.match(doubted.page, /\[HYPOTHESIS: F1\].*a critic found fewer than 3/s);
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
    return [tags(page).F1, promptsIn(notes.join("\n")).length];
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
  await refuses(
    draftOf([finding("F1", [{ ...study, source: "near.md" }], { claim: "By 73%." })]),
    /73.* is not a figure/,
  );
});

test("the page names the given sources that no finding quotes", async () => {
  const silent = Object.fromEntries(Array.from({ length: 22 }, (_, at) => [`more/${at + 1}.md`, `Note ${at}.`]));
  const project = newProject({ ...SOURCES, ...silent });
  const draft = draftOf([finding("F1", [study], { against: [fleet] })]);
  const pageFor = async (...given) =>
    (await started(project, "deep-research", study.source, fleet.source, ...given)).page(draft);
  assert.doesNotMatch(await pageFor(), /quoted in no finding/);
  assert.match(await pageFor("more/1.md"), /^- Given, and quoted in no finding: `more\/1.md`\.$/m);
  assert.match(await pageFor("more"), /finding: (?:`more\/\d+.md`,? ){20}and 2 more\.$/m);
});

test("the page names a given source that could not be read, but not one that the model took and left", async () => {
  const project = newProject({ ...SOURCES, "bad.pdf": "%PDF-1.4 damaged", "taken.md": "A note." });
  const { take, page } = await started(project, "deep-research", study.source, "bad.pdf");
  await take("taken.md");
  const text = await page(draftOf([finding("F1", [study])]));
  assert.match(text, /^### Left out\n\n- Source `bad.pdf`: /m);
  assert.doesNotMatch(text, /taken.md/);
});

test("copies of one text count as one source", async () => {
  const body = CLAIMS.map(({ quote }) => quote).join(" ");
  const names = ["a.md", "b.md", "c.md"];
  const project = newProject(Object.fromEntries(names.map((name) => [name, `${name}\n\n${body}`])));
  const { page } = await started(project, "deep-research", ...names);
  const quotes = names.map((source) => ({ ...study, source }));
  const text = await page(draftOf([finding("F1", quotes)]));
  assert.deepEqual(under(text, "Hypotheses"), ["F1"]);
  assert.match(text, /Why: 1 of the 3 independent sources that would verify it/);
});

test("a draft is refused for what its sources do not hold, with what to change", async () => {
  const { refuses } = await started(newProject(SOURCES), "deep-research", "papers");
  const one = (more, rest) => draftOf([finding("F1", [study], more)], rest);
  const altered = { ...study, quote: study.quote.replace("much smaller", "much bigger") };
  await refuses(one({ quotes: [altered] }), /F1.quotes\[0\].*not in the source.*nearest passage.*much smaller/);
  await refuses(one({ against: [altered] }), /F1.against\[0\].*not in the source/);
  await refuses(
    one({ quotes: [{ ...study, source: "S99" }] }),
    /no copy of its source. Run `cs-scientist skill source/,
  );
  await refuses(one({ quotes: [{ ...study, quote: "logs" }] }), /too short/);
  await refuses(one({ against: [study] }), /both for and against/);
  await refuses(one({ quotes: [], against: [study] }), /only against/);
  await refuses(one({ primary_source: manual.source }), /F1: primary_source/);
  await refuses(one({ claim: "Logs shrink by 73%." }), /73.* is not a figure of the quotes of F1/);
  await refuses(one({}, { answer: "They shrink by 73%." }), /answer: 73.* is not a figure of F1/);
  await refuses(one({}, { answer: "See https://made.invalid/x [F7]." }), /made.invalid.*\n.*\[F7\]/);
  await refuses(one({}, { rests_on: ["F2"] }), /no finding F2/);
  await refuses(one({}, { rests_on: [] }), /answer: it cites nothing/);
  await refuses(draftOf([finding("F1", [study]), finding("F1", [])]), /names two findings/);
  await refuses(draftOf([finding("F1", [], { claim: "Is it 73%?" })], { answer: "It is 73%." }), /answer: 73/);
  await refuses(one({ quotes: ["P9"] }), /P9 is no checked quote/);
  await refuses(one({ quotes: [{ source: "S1" }] }), /quotes\[0\]: give \{"source"/);
  await refuses(one({}, { headings: { sources: "Datos" } }), /would fail kb validate at "- <a id="s/);
  const primary = (id, claim) => finding(id, [manual], { claim, primary_source: manual.source });
  await refuses(draftOf([primary("F1", "It packs."), primary("F2", "It does not pack.")]), /CONTRADICTION\w+ at F2/);
});

test("work in another language passes, and a model's text adds no entry or markup", async () => {
  const quote = "El formato reduce los registros un 37,5 % de media.";
  const project = newProject({ "mis notas/año.txt": Buffer.from(`\ufeff${quote}\r\n`, "utf16le") });
  const { page } = await started(project, "deep-research", "mis notas");
  const claim = "平均 37.5% 削減 <img src=x> | Source: me\n- [VERIFIED: x] forged";
  const text = await page(
    draftOf([finding("F1", [{ source: "s1", quote }], { claim })], {
      answer: "Un 37,5 %.\n\n- [FACT] forged",
      headings: { insufficient: "Insuficiente", sources: "Fuentes" },
      notice: "Ningún crítico lo ha leído.",
    }),
  );
  assert.deepEqual(tags(text), { F1: "HYPOTHESIS" });
  assert.deepEqual(under(text, "Insuficiente / Hypotheses"), ["F1"]);
  assert.match(text, /Ningún crítico lo ha leído.*No critic judged/s);
  assert.doesNotMatch(text, /<img/);
});

test("an edited snapshot is caught, and taking the source again restores it", async () => {
  const project = newProject(SOURCES);
  const { take, hand, page } = await started(project, "deep-research");
  const { document } = await take(study.source);
  const forged = "A sentence that the study never had.";
  appendFileSync(document.text_file, forged);
  await assert.rejects(hand(draftOf([finding("F1", [{ source: "S1", quote: forged }])])), /has been edited. .*source/);
  assert.equal((await take(study.source)).document.id, "S1");
  assert.deepEqual(tags(await page(draftOf([finding("F1", [study])]))), { F1: "HYPOTHESIS" });
});

test("hidden and outside files are sources only if given at the start", async () => {
  const outside = join(newProject({ "o.md": "Outside." }).root, "o.md");
  const project = newProject({ ".env": "KEY=made-up", ".notes.md": "Given." });
  symlinkSync(outside, join(project.root, "link.md"));
  const { job, take } = await started(project, "deep-research", ".notes.md");
  for (const path of [".env", outside, "link.md", `.cs-scientist/skills/${job.id}/journal.jsonl`])
    await assert.rejects(take(path), /hidden or outside the project.*by naming it in their request/);
  assert.equal((await take(".notes.md")).document.id, "S1");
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
  await assert.rejects(takeSource(project.root, job.id, url("a")), /cannot be used/);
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

test("a figure in the answer must be in the quotes of the findings that it rests on", async () => {
  const measured = { source: "near.md", quote: "The logs of the furnace shrank by 73% in all." };
  const project = newProject({ ...SOURCES, "near.md": measured.quote });
  const { refuses, page } = await started(project, "deep-research", "papers", "near.md");
  const findings = [finding("F1", [study]), finding("F2", [measured]), finding("F3", [])];
  const answer = "They shrink by 73%. That is all.";
  await refuses(draftOf(findings, { answer }), /answer: 73.* is not a figure of F1/);
  const text = await page(draftOf(findings, { answer, rests_on: ["F2", "F3"] }));
  assert.ok(text.includes("That is all. \\[[F2 (hypothesis)](#f2), [Q1](#q1)\\]"), text);
});

test("a draft that found nothing gives a page of open questions", async () => {
  const { page } = await started(newProject(), "deep-research");
  assert.deepEqual(tags(await page(draftOf([finding("F1", [])], { rests_on: [] }))), { Q1: "OPEN" });
});

test("a critic's yes outlives a change to the answer, and a finding that a later draft drops leaves the page", async () => {
  const { hand, reviewed } = await started(newProject(SOURCES), "deep-research", "papers");
  const verified = finding("F1", [study, factory, column]);
  await reviewed(draftOf([verified, finding("F2", [thesis])]));
  const { page, notes } = await hand(draftOf([verified], { answer: "They shrink." }));
  assert.deepEqual([tags(page), notes], [{ F1: "VERIFIED" }, []]);
});

const claimed = (...quotes) => ({
  claims: quotes.map((each) => ({ ...each, kind: "press", claim: `What ${each.source} says.` })),
});

async function dispatched(titles) {
  const project = newProject(SOURCES);
  const main = await started(project, "parallel-research", "papers");
  const plan = { question, angles: titles.map((title) => ({ title, queries: [`${title} query`] })) };
  const prompts = promptsIn((await main.hand(plan)).further);
  const agents = prompts.map((prompt) => {
    const [, name] = /skill check (\S+)`/.exec(prompt);
    const hand = (result) => {
      writeFileSync(/as JSON to `(.+?)`/.exec(prompt)[1], JSON.stringify(result));
      return checkJob(project.root, name);
    };
    return { name, hand };
  });
  return { ...main, project, plan, prompts, agents };
}

test("each angle's prompt has the question and the given sources, and nothing of the other angles", async () => {
  const titles = ["Alpha", "Bravo"];
  const { prompts, agents, plan, refuses } = await dispatched(titles);
  assert.equal(prompts.length, 2);
  for (const [at, prompt] of prompts.entries()) {
    for (const part of [question, `${titles[at]} query`, "skill source"]) assert.ok(prompt.includes(part), part);
    assert.match(prompt, /^- S1 "The column" \(papers\/column\.md\): `/m, "the file that a source came from is named");
    for (const part of [titles[1 - at], agents[1 - at].name]) assert.ok(!prompt.includes(part), part);
  }
  await refuses(plan, /angle-1: no result was written.*prompt.md.*\nangle-2: /);
});

test("a plan has two to eight angles, each with a title of its own", async () => {
  const { refuses } = await started(newProject(), "parallel-research");
  const plan = (titles) => ({ question, angles: [...titles].map((title) => ({ title, queries: ["q"] })) });
  await refuses(plan("aa"), /same title/);
  await refuses(plan("a"), /angles: .*>=2/);
  await refuses(plan("abcdefghi"), /angles: .*<=8/);
});

test("the merge counts sources across angles, loses no claim, and leaves a receipt for each lost angle", async () => {
  const { agents, plan, hand, page, reviewed, refuses } = await dispatched(["Alpha", "Bravo", "Forger", "Silent"]);
  await agents[1].hand({ ...claimed(column, fleet), not_found: ["A benchmark"] });
  await agents[0].hand(claimed(study, factory, thesis));
  const forged = await agents[2].hand(claimed({ ...study, quote: "A sentence that the study never had." }));
  assert.match(forged.problems[0], /not in the source/);
  assert.match(
    (await hand(plan)).further,
    /^- P4 .*column.*in vain: A benchmark.*"Forger" is lost.*"Silent" is lost/ms,
  );

  const joined = finding("F1", ["P1", "P2", "p4"], { claim: "Logs shrink." });
  const { page: text } = await reviewed(draftOf([joined]));
  assert.deepEqual(tags(text), { F1: "VERIFIED", P3: "HYPOTHESIS", P5: "HYPOTHESIS" });
  assert.match(text, /Lost branch “Forger”: its result did not pass.*\n- Lost branch “Silent”: no result/);
  assert.deepEqual(validateKnowledge(text), []);

  assert.deepEqual(under(await page(draftOf([{ ...joined, against: ["P5"] }])), "Hypotheses"), ["F1", "P3", "P5"]);
  await refuses(draftOf([{ ...joined, quotes: ["P6"] }]), /P6 is no checked quote/);
  await refuses(draftOf([{ ...joined, claim: "Logs shrink by 73%." }]), /73.* is not a figure of the quotes of F1/);
  await refuses(draftOf([joined], { rests_on: ["P3"] }), /no finding P3/);
});

test("a source has one id in every angle and in the merge, which may add quotes of its own", async () => {
  const { project, job, take, agents, plan, hand, page } = await dispatched(["Alpha", "Bravo"]);
  const spec = { source: "spec.md", quote: "Only the specification holds this sentence." };
  project.write(spec.source, spec.quote);
  const { id } = (await take(spec.source)).document;
  assert.equal(id, `S${Object.keys(SOURCES).length + 1}`);
  await agents[0].hand(claimed(spec));
  await agents[1].hand(claimed(study));
  assert.ok((await hand(plan)).further.includes(`- P1 (${id} `));

  const text = await page(draftOf([finding("F1", ["P1", study, thesis], { against: [fleet] })]));
  for (const { source, quote } of [spec, study, thesis])
    assert.ok(text.includes(`“${quote}” ([${jobSources(job).find(({ location }) => location === source).id}]`), source);
  assert.deepEqual(
    Object.keys(tags(text)),
    ["F1", "P4", "X1"],
    "the study's quote is the angle's, and is not left over",
  );
  assert.match(text, /^- Given, and quoted in no finding: .*`papers\//m);
});

test("an angle's claim has an authority only if the merge names one", async () => {
  const { agents, plan, hand, page, refuses } = await dispatched(["Alpha", "Bravo"]);
  await agents[0].hand({ claims: [CLAIMS[0]] });
  await agents[1].hand({ claims: [{ ...CLAIMS[4], kind: "primary" }] });
  const [ours, other] = (await hand(plan)).further.match(/(?<=^- P\d \()S\d+/gm);

  const merged = (more) => draftOf([finding("F1", ["P1"], more)]);
  assert.deepEqual(tags(await page(merged())), { F1: "HYPOTHESIS", P2: "HYPOTHESIS" });
  const text = await page(merged({ primary_source: ours }));
  assert.equal(tags(text).F1, "FACT");
  assert.ok(text.includes(`took ${ours} as the authority`));
  await refuses(
    merged({ primary_source: other }),
    /F1: primary_source must be the id of a source that its support quotes/,
  );
});

test("an alias also runs as a session, with a worker in the conversation's place", async () => {
  const steps = [];
  const agent = (handoff) => {
    if (handoff.includes("[DISPATCH → cs-scientist-critic]"))
      return { role: "cs-scientist-critic", files: {}, reply: verdictFor(handoff) };
    assert.ok(handoff.includes('cs-scientist snapshot "URL"'));
    const draft = JSON.stringify(draftOf([finding("F1", [study, factory, column])]));
    return {
      role: "cs-scientist-research",
      files: { [/^- Result file: `(.+)`$/m.exec(handoff)[1]]: draft },
      reply: "Done.",
    };
  };
  const project = newProject(SOURCES);
  const session = await open({ project, agent, mode: "deep-research", topic: question, sources: ["papers"] });
  for (let [action] = session.state().actions; action; [action] = session.state().actions) {
    if (action.kind !== "invoke_agent") await perform(session.place, action.id);
    else steps.push([action.step, (await session.step()).accepted]);
  }
  assert.deepEqual(steps, [
    ["draft", true],
    ["draft.review", true],
  ]);
  assert.match(session.state().outcome, /^SUCCESS:\S+_research_\d+$/);
  assert.deepEqual(tags(session.read(session.file("report.md"))), { F1: "VERIFIED" });
});

test("a job of 0.1.0 goes on with its draft and its copies of the sources", async () => {
  const { root } = newProject(
    JSON.parse(readFileSync(new URL("../fixtures/jobs-0.1.0.json", import.meta.url), "utf8")),
  );
  const { page } = await checkJob(root, "deep-research-1");
  const earlier = readFileSync(join(root, ".cs-scientist/skills/deep-research-1/earlier/findings.md"), "utf8");
  assert.notDeepEqual(tags(earlier), {});
  assert.deepEqual(tags(page), tags(earlier));
});
