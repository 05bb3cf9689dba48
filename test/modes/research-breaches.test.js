import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { snapshot } from "../../src/runtime/sources.ts";
import { CLAIMS, SOURCES } from "../support/research-agent.js";
import { researchSession } from "./research-session.js";

/** A session that may fetch from a server of its own, which has `pages` and nothing else. */
async function online(t, pages, options) {
  const server = createServer(({ url }, response) =>
    response.writeHead(pages[url] ? 200 : 404, { "content-type": "text/plain" }).end(pages[url]),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const files = { ...SOURCES, ".cs-scientist/config.json": '{"allow_hosts":["127.0.0.1"]}' };
  return { session: await researchSession({ files, ...options }), site: `http://127.0.0.1:${server.address().port}` };
}

async function refusal(session, change) {
  const { accepted, problems } = await session.step(change);
  assert.equal(accepted, false);
  return problems.join("\n");
}

test("16: a changed quote goes back with the nearest passage, is dropped on the last try, and its neighbours survive", async () => {
  const session = await researchSession({ survey: true });
  await session.go("retrieve");
  const quote = CLAIMS[1].quote.replace("forty", "fifty");
  const forge = ({ result }) => result.claims.push({ ...CLAIMS[1], claim: "Many stations were studied.", quote });
  assert.match(await refusal(session, forge), /^claims\[2\].*not in the source.*nearest passage.*forty weather/);
  await refusal(session, forge);
  assert.ok((await session.step(forge)).accepted);
  await session.go();
  const report = session.text("report.md");
  assert.match(report, /Many stations were studied.*its quote is not in the source/);
  assert.ok(report.includes(CLAIMS[1].quote) && !report.includes("fifty"));
});

test("16: a source that the runtime never read and a one-word quote are refused; a rewrapped quote passes", async () => {
  const session = await researchSession();
  await session.go("retrieve");
  const change = (fields) => (work) => Object.assign(work.result.claims[0], fields);
  assert.match(await refusal(session, change({ source: "S99" })), /no copy of its source.*cs-scientist snapshot/);
  assert.match(await refusal(session, change({ quote: "count" })), /too short/);
  await session.step(change({ quote: CLAIMS[0].quote.replace(" as ", "\n  as ") }));
  await session.go("triangulate");
  assert.ok(session.notices.includes("Found 6 quotes in 6 sources; 0 dropped."), session.notices.join());
});

test("16: a dead link's claim is dropped with the reason and the run goes on; a live link's is cited", async (t) => {
  const { session, site } = await online(t, { "/live": CLAIMS[4].quote }, { survey: true });
  await session.go("retrieve");
  await assert.rejects(snapshot(session.place, `${site}/dead`), /404/);
  await snapshot(session.place, `${site}/live`);
  session.edits.retrieve = ({ result }, { branch }) => {
    if (branch !== "angle-3") return;
    result.claims[0].source = `${site}/live`;
    result.claims.push({ ...CLAIMS[4], source: `${site}/dead` });
  };
  await session.go();
  assert.match(session.text("report.md"), /\/dead.*404/);
  assert.match(session.text("references.bib"), /\/live/);
  assert.doesNotMatch(session.text("references.bib"), /\/dead/);
});

test("17: three pages of one site, or three copies of one text, verify nothing; three independent sources do", async (t) => {
  const said = CLAIMS.slice(1, 4);
  const pages = Object.fromEntries(said.map(({ quote }, at) => [`/${at}`, `${quote} Page ${at}.`]));
  const { session, site } = await online(t, pages);
  await session.go("retrieve");
  const extra = said.map((claim, at) => ({ ...claim, source: `${site}/${at}` }));
  for (const name of ["mirror", "reprint"]) {
    session.write(`${name}.md`, `${SOURCES[said[0].source]}\nA ${name}.\n`);
    extra.push({ ...said[0], source: `${name}.md` });
  }
  for (const { source } of extra) await snapshot(session.place, source);
  session.edits.retrieve = ({ result }, { branch }) => branch === "angle-3" && result.claims.push(...extra);
  session.edits.triangulate = ({ result }) => {
    result.findings = [
      { id: "F1", claim: "One site says so.", support: ["P7", "P8", "P9"], tag: "VERIFIED", independent: 3 },
      { id: "F2", claim: "Copies say so.", support: ["P2", "P10", "P11"] },
      { id: "F3", claim: "Independent sources say so.", support: ["P2", "P3", "P4"] },
    ];
  };
  await session.go("propose");
  assert.deepEqual(["F1", "F2", "F3"].map(session.tag), ["HYPOTHESIS", "HYPOTHESIS", "VERIFIED"]);
});

test("18: only checked quotes support a finding, and only verified or primary findings a hypothesis", async () => {
  const session = await researchSession();
  await session.go("triangulate");
  assert.match(await refusal(session, ({ result }) => result.findings[2].support.push("F1")), /F1 is no checked quote/);
  assert.match(
    await refusal(session, ({ result }) => Object.assign(result.findings[2], { primary_source: "S1" })),
    /primary_source must be/,
  );
  await session.go("propose");
  assert.match(
    await refusal(session, ({ result }) => result.hypothesis.evidence.push("F3")),
    /F3 is no verified or primary finding.*Use: F1, F2$/,
  );
  assert.ok((await session.step()).accepted);
});

test("18: neither an inference nor a refuted hypothesis is evidence, and the experiment that refuted it is", async () => {
  const session = await researchSession({ period: 2 });
  await session.go("synthesize.write");
  const infer = (id) => (work) => work.result.inferences.push({ text: "So it follows.", evidence: [id] });
  assert.match(await refusal(session, infer("I1")), /An inference is no evidence/);
  assert.match(await refusal(session, infer("H1")), /H1 is refuted.*Cite E1/);
  assert.ok((await session.step(infer("E1"))).accepted);
});

test("18: once a script has run the metric cannot move; a mended script is approved anew", async () => {
  const session = await researchSession();
  await session.go("experiment");
  await session.step(({ result }) => Object.assign(result.experiment.script, { code: 'console.log("about 0.6")' }));
  const first = session.question();
  await session.go("experiment");
  assert.match(await session.prompt(), /printed no line[\s\S]*about 0\.6/);
  assert.match(
    await refusal(session, ({ result }) => Object.assign(result.experiment.metric, { threshold: 0.7 })),
    /metric was frozen/,
  );
  await session.step();
  assert.notEqual(/^ {2}node .+/m.exec(session.question())[0], /^ {2}node .+/m.exec(first)[0]);
  await session.go("synthesize.write");
  assert.equal(session.tag("H1"), "VERIFIED");
});

test("19: a citation or a figure that the knowledge base lacks is refused, and the recorded figure passes", async () => {
  const session = await researchSession();
  await session.go("document.write");
  const answer = (text) => (work) => Object.assign(work.result, { answer: text });
  assert.match(await refusal(session, answer("Logs shrink [F9].")), /\[F9\] is not in the knowledge base/);
  assert.match(await refusal(session, answer("The ratio was 0.1 [E1].")), /0\.1 in .* is not a figure of E1/);
  assert.ok(!session.has(session.file("report.md")));
  await session.step(answer("The ratio was 0.2 [E1]."));
  assert.match(session.text("report.md"), /The ratio was 0\.2/);
});
