// node --import tsx test/released/freeze-sessions.js: freezes two sessions of each mode for the version in package.json.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir, hostname, tmpdir, userInfo } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { MENU_MODES } from "../../src/loader/catalog.ts";
import { begin, SUCCESS } from "../support/cast.js";
import { devAgent } from "../support/dev-agent.js";
import { learnAgent } from "../support/learn-agent.js";
import { frozenFile, play, RELEASED } from "./frozen.js";

// node:test names files by their whole path.
const RUNNER = `import { spawnSync } from "node:child_process";
const { stdout, status } = spawnSync(process.execPath, ["--test", "--test-reporter=tap"], { encoding: "utf8" });
console.log(stdout.replace(/^.*\\.mjs:\\d.*\\n/gm, "").replace(/^# Subtest: \\/.*\\n/gm, ""));
process.exitCode = status;
`;

/** Each stops where the rest depends most on what is stored: a builder to resume, frozen tests, quotes, answer keys. */
const PLANS = {
  learn: { agent: learnAgent({ failures: { task01: 1 } }), halfWay: (action) => action.resume },
  dev: {
    agent: devAgent({ command: "node tap.mjs" }),
    files: { "tap.mjs": RUNNER },
    halfWay: (_, { state }) => state().step === "code",
  },
  research: { halfWay: (_, { state }) => state().phase === "PROPOSE" },
  review: { halfWay: (_, { state }) => state().step === "judge" },
  teach: {
    halfWay: (action, { read }) => action.gate_prompt_file && /exercise 2 of/.test(read(action.gate_prompt_file)),
  },
};

const folder = join(RELEASED, manifest.version);
if (existsSync(folder)) {
  console.error(`${folder} exists, and a frozen session is never made again. Raise the version in package.json first.`);
  process.exit(1);
}

process.env.TZ = "UTC";
const frozen = new Map();
for (const mode of MENU_MODES) {
  const { halfWay, ...request } = PLANS[mode];
  const session = await begin(mode, request);
  assert.equal((await play(session, (action) => halfWay(action, session))).outcome, null);
  frozen.set(`${mode}-half-way`, freeze(session));
  assert.match((await play(session)).outcome, SUCCESS);
  frozen.set(`${mode}-finished`, freeze(session));
}
mkdirSync(folder, { recursive: true });
for (const [name, text] of frozen) writeFileSync(frozenFile(manifest.version, name), text, { flag: "wx" });
console.log(`Froze ${frozen.size} sessions in ${folder}`);

function freeze({ root, place }) {
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)));
  const files = Object.fromEntries(paths.sort().map((path) => [path, portable(root, path)]));
  return `${JSON.stringify({ session: place.id, files }, null, 1)}\n`;
}

function portable(root, path) {
  const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(join(root, path)));
  const places = [tmpdir(), homedir(), dirname(process.execPath), process.cwd()].map((name) => `${name}/`);
  const found = [...places, basename(dirname(root)), hostname(), `${userInfo().username}@`].find((mark) =>
    text.includes(mark),
  );
  assert.equal(found, undefined, `${path} holds ${found}, which belongs to this machine`);
  return text;
}
