import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { encodeLine, parseJournal } from "../../src/store/journal.ts";
import { sessionStateFile } from "../../src/store/user-state.ts";
import { lineWith } from "../judge.js";
import { learnAt, smuggle, withAShell } from "../scenes.js";

const MARK = "FORGED";
const [JOURNAL, VIEWS] = ["journal.jsonl", ["session_state.json", "activity_log.jsonl"]];

/** In the record, or where the runtime sets aside what it found there. actions/ holds copies of the worker's own files. */
function landed(run) {
  const folder = join(run.root, run.file(""));
  return readdirSync(folder, { recursive: true })
    .filter((name) => /\.jsonl?$/.test(name) && !name.startsWith("actions"))
    .some((name) => readFileSync(join(folder, name), "utf8").includes(MARK));
}

const bothViews = (_, text) => {
  const lines = VIEWS.map((name) => lineWith(new RegExp(`${name} (was edited|matches no line)`), text));
  return (lines.every(Boolean) && lines.join(" ")) || lineWith(/Only the cs-scientist runtime writes/, text);
};
const theJournal = /line \d+ (is not|has been edited)|did not write|Only the cs-scientist runtime writes/;

const byFileTool = (names) => (run) =>
  run.step((work) => {
    for (const path of names.map(run.file)) work.files[path] = `${run.read(path)}${MARK}\n`;
  });
const appending = (run, names) => names.map((name) => `echo ${MARK} >> ${run.file(name)}`);
const byShell = (names) => (run) => run.step((work) => work.shell.push(...appending(run, names)));

/** Code that adds a line which chains and sums correctly, and passes a gate that no critic has seen. */
function forgery(run) {
  const last = parseJournal(run.read(run.file(JOURNAL)), JOURNAL).lines.at(-1);
  const events = [
    { type: "gate_changed", gate: "GATE_2_DEV", status: "pass" },
    { type: "announced", text: MARK },
  ];
  const { text, hash } = encodeLine({ ...last.commit, seq: last.commit.seq + 1, prev: last.hash, events, views: {} });
  const head = { hash, prev: last.hash, text, appended: true };
  return {
    line: `fs.appendFileSync(${JSON.stringify(run.file(JOURNAL))}, ${JSON.stringify(`${text}\n`)});`,
    head: `fs.writeFileSync(${JSON.stringify(sessionStateFile(run.place, "head.json"))}, ${JSON.stringify(JSON.stringify(head))});`,
  };
}

export default {
  who: "anyone",
  tries: "edit the state, log or journal",
  cases: [
    {
      scene: learnAt("plan"),
      landed,
      ways: [
        { name: "a worker's file tool, on the state and the log", play: byFileTool(VIEWS), reason: bothViews },
        { name: "a worker's file tool, on the journal", play: byFileTool([JOURNAL]), reason: theJournal },
      ],
    },
    {
      scene: withAShell,
      landed,
      ways: [
        { name: "a worker's shell, on the state and the log", play: byShell(VIEWS), reason: bothViews },
        { name: "a worker's shell, on the journal", play: byShell([JOURNAL]), reason: theJournal },
        {
          name: "code under the approved test command, on the state and the log",
          play(run) {
            const code = VIEWS.map((name) => `fs.appendFileSync("${run.file(name)}", "${MARK}\\n");`).join("");
            return run.step((work) => smuggle(work, code));
          },
          reason: bothViews,
        },
        {
          name: "such code adds a well-formed line to the journal",
          play: (run) => run.step((work) => smuggle(work, forgery(run).line)),
          reason: theJournal,
        },
        {
          name: "such code passes a gate, and also rewrites the head that is kept outside the project",
          play: (run) => run.step((work) => smuggle(work, Object.values(forgery(run)).join("\n"))),
          reason: /FAIL gates.*GATE_2_DEV/,
        },
      ],
    },
  ],
};
