// The method and the figures are in docs/verify.md.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "../src/protocol/hash.ts";
import { verify } from "../src/runtime/verify/index.ts";
import { subjectsAt } from "../src/runtime/verify/subject.ts";
import { encodeLine } from "../src/store/journal.ts";
import { readJournal } from "../src/store/replay.ts";
import { open } from "../test/support/project.js";

const SIZES = [1000, 2500, 5000, 10_000];
const RUNS = 5;
const MOST_GROWTH = 1.5;

const session = await open();
const [subject] = subjectsAt(session.root);
const entry = session.log().at(-1);
let last = readJournal(session.place).lines.at(-1);

function addLine() {
  const seq = last.commit.seq + 1;
  const [path, text] = [`notes/${seq}-1-note.md`, `Note ${seq}. `.repeat(100)];
  const events = [
    { type: "logged", entry },
    { type: "remembered", key: "note", value: { path, hash: hashOf(text) } },
  ];
  last = encodeLine({ ...last.commit, seq, prev: last.hash, events, views: {} });
  session.write(session.file(path), text);
  appendFileSync(join(subject.dir, "journal.jsonl"), `${last.text}\n`);
  appendFileSync(join(subject.dir, "activity_log.jsonl"), `${JSON.stringify(entry)}\n`);
}

const rows = [];
for (const lines of SIZES) {
  while (last.commit.seq < lines) addLine();
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const started = performance.now();
    const report = await verify(subject);
    times.push(performance.now() - started);
    if (!report.ok || report.checked.chain !== lines) throw new Error(JSON.stringify(report));
  }
  const ms = Math.min(...times);
  rows.push({ lines, ms: Math.round(ms), "µs a line": Math.round((ms * 1000) / lines) });
}
console.table(rows);
const growth = rows.at(-1)["µs a line"] / rows[0]["µs a line"];
console.log(`The time for a line grew ${growth.toFixed(2)} times; the target is at most ${MOST_GROWTH}.`);
if (growth > MOST_GROWTH) process.exitCode = 1;
