import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { pipeline, Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { LIMITS } from "../../src/protocol/settings.ts";
import { makePdf, swollenPdf } from "../../test/support/pdf.js";
import { newProject, open } from "../../test/support/project.js";
import { QUESTION, researchAgent } from "../../test/support/research-agent.js";
import { CONFIG, capped, endless, exited, refusedBy, writeSparse } from "./capped.js";
import { book, htmlOf, LAST_WORDS, textOf } from "./documents.js";
import { SENTENCE } from "./shapes.js";

const key = "source_bytes";
const limit = LIMITS[key];
const CLAIMS = 10;
/** These are refused only once reading them has taken the 1000 MiB that it may. */
const READING = { cpu: 30, mib: 1400 };

const local = (name, make) => (session, bytes) => {
  session.write(name, make(bytes));
  return name;
};
const served = (make, headers) => (session, bytes) => session.serve(make(bytes), headers);
const GZIP = { "content-encoding": "gzip" };
// Members of a gzip file follow one another.
const tenGigabytes = () => Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(1e7, "a"))));
const article = htmlOf(`<p>${`${SENTENCE} `.repeat(8)}<a href="/gas">More</a> <em>on gases</em>.</p>\n`);

export const sources = {
  past: [
    ["File, one byte over", local("a.txt", textOf("one huge line"))],
    ["File, sparse, 10 GB", (session) => writeSparse(session, "a.pdf") ?? "a.pdf"],
    ["File, gzip of 10 GB", local("a.txt.gz", tenGigabytes)],
    ["Download, one byte over, length not stated", served(textOf("one huge line"))],
    ["Download, stated as 10 GB", served(endless, { "content-length": 10e9 })],
    ["Download, endless", served(endless)],
    ["Download, gzip of 10 GB", served(tenGigabytes, GZIP)],
    ["PDF page that inflates to 10 GB", local("a.pdf", () => swollenPdf(10e9)), READING],
    ["HTML of 6 million elements", local("a.html", () => htmlOf("<p>a</p>")(limit)), READING],
  ]
    .map(([what, place, most]) => ({ key, what, most, run: () => refuse(place, key) }))
    .concat(
      {
        key: "fetch_seconds",
        what: "Download that stalls (limit 1 s)",
        run: () => refuse((session) => session.serve(null), "fetch_seconds", 1),
      },
      {
        key: "fetch_seconds",
        what: "PDF page of 20 million operators (limit 1 s)",
        most: { cpu: 4, mib: 512 },
        run: () =>
          refuse(
            local("a.pdf", () => makePdf([{ operators: "q Q ".repeat(1e7) }])),
            "fetch_seconds",
            1,
          ),
      },
    ),
  within: [
    ["Text, one huge line", local("a.txt", textOf("one huge line")), true],
    ["Text, tiny lines", local("a.txt", textOf("tiny lines"))],
    ["Text, one word", local("a.txt", textOf("one word"))],
    ["Text, Chinese and Russian, gzip download", served((n) => gzipSync(textOf("Chinese and Russian")(n)), GZIP), true],
    ["Markdown, one block quote", local("a.md", textOf("block quote")), true],
    ["HTML article, download", served(article, { "content-type": "text/html" })],
    ["PDF of 1,000 illustrated pages", local("a.pdf", book)],
  ]
    .map(([what, place, quoting]) => ({ key, limit, what, run: (bytes) => take(place, bytes, quoting) }))
    .concat({ key, limit, what: "Text to teach from", run: teachFrom }),
};

/** A research session at RETRIEVE, allowed to fetch from one loopback server of its own and no other. */
async function retrieving(work, seconds = 600) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const config = { limits: { fetch_seconds: seconds } };
  const project = newProject({ [CONFIG]: JSON.stringify(config), "small.txt": LAST_WORDS });
  project.cli(["allow-host", host]);
  const serve = (body, headers) => {
    server.on("request", (_, response) => {
      response.writeHead(200, headers).flushHeaders();
      if (body) pipeline(Readable.from(body), response, () => {});
    });
    return `http://${host}/source`;
  };
  try {
    const request = { mode: "research", topic: QUESTION, settings: { depth: "quick" } };
    const session = await open({ project, agent: researchAgent(), ...request });
    await session.runTo("retrieve");
    return await work({ ...session, serve });
  } finally {
    server.close().closeAllConnections();
    project.remove(".");
  }
}

function refuse(place, by, seconds) {
  return retrieving(async (session) => {
    const run = refusedBy(await capped(session, ["snapshot", place(session, limit + 1)]), by, 1);
    exited(await capped(session, ["snapshot", "small.txt"]), 0, /^S1: /);
    return run;
  }, seconds);
}

function take(place, bytes, quoting) {
  return retrieving(async (session) => {
    const snapshot = exited(await capped(session, ["snapshot", place(session, bytes), "--json"]), 0);
    assert.ok(session.read(JSON.parse(snapshot.stdout).text_file).endsWith(`${LAST_WORDS}\n`), "Its end is missing.");
    if (!quoting) return { "`snapshot`": snapshot };
    const { id, result_file } = await session.due();
    const submit = (quotes) => {
      const claims = quotes.map((quote) => ({ claim: "Gases escape.", source: "S1", kind: "primary", quote }));
      session.write(result_file, JSON.stringify({ status: "done", claims }));
      return capped(session, ["submit", id, "--instance", "agent"]);
    };
    return {
      "`snapshot`": snapshot,
      "a false quote": exited(await submit([LAST_WORDS.replace("escape", "remain")]), 1, /nearest passage.*escape/s),
      [`${CLAIMS} true quotes`]: exited(await submit(Array(CLAIMS).fill(LAST_WORDS)), 0),
    };
  });
}

/** Teach mode ranks all of a source's passages for a prompt. */
async function teachFrom(bytes) {
  const project = newProject({ "a.txt": textOf("one huge line")(bytes) });
  exited(await capped(project, ["start", "teach", "Fugacity", "--source", "a.txt"]), 0);
  const next = exited(await capped(project, ["next", "--json"]), 0);
  const [{ task_prompt_file }] = JSON.parse(next.stdout).actions;
  assert.ok(project.read(task_prompt_file).includes(LAST_WORDS), "The passage that matters was not picked.");
  project.remove(".");
  return { "`next`": next };
}
