// node --import tsx scripts/record-example.js PROJECT TOPIC_FILE "PROVENANCE"
// Turns the finished session in PROJECT into the example that `demo` replays for its mode. Refused attempts are left out.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { takeKey } from "../src/hosts/replay/recording.ts";
import { isToolless } from "../src/protocol/roles.ts";
import { jsonDocument } from "../src/protocol/text.ts";
import { chooseSession } from "../src/runtime/sessions.ts";
import { findRoot, sessionDir } from "../src/store/project.ts";
import { fold, readJournal } from "../src/store/replay.ts";
import { root } from "./run.js";

const [project, topicFile, provenance] = process.argv.slice(2);
const place = chooseSession(findRoot(project));
const { lines } = readJournal(place);
const state = fold(lines);
if (state.status !== "completed") throw new Error(`${place.id} is ${state.status}. Finish it first.`);

const folder = join(root, ".cs-scientist/examples", state.mode);
rmSync(folder, { recursive: true, force: true });
cpSync(topicFile, join(folder, "topic.md"));

// Content that was recorded once is not stored again.
const stored = new Map();
function keep({ path, hash }) {
  if (!stored.has(hash)) {
    stored.set(hash, path.replace(/^actions\//, "").replace("/files/", "/"));
    cpSync(join(sessionDir(place), path), join(folder, stored.get(hash)));
  }
  return stored.get(hash);
}

const events = lines.flatMap(({ commit }) => commit.events);
const takes = {};
for (const { action } of events.filter(({ type }) => type === "action_opened")) {
  const closing = events.find(({ type, id }) => id === action.id && /^(result|answer)_accepted$/.test(type));
  if (!closing) throw new Error(`${action.id} was withdrawn, so this session cannot be replayed.`);
  if (action.kind === "human_gate" || isToolless(action.role)) {
    takes[takeKey(action)] = { reply: keep(closing.result ?? closing.answer) };
    continue;
  }
  const files = events
    .filter(({ artifact }) => artifact?.action === action.id && action.writes.includes(artifact.path))
    .map(({ artifact }) => [artifact.path, keep(artifact.copy)]);
  takes[takeKey(action)] = { result: keep(closing.result), files: Object.fromEntries(files) };
}
const name = state.memory.name ?? place.id.split("_")[0];
const settings = { depth: state.settings.depth };
writeFileSync(
  join(folder, "recording.json"),
  jsonDocument({ mode: state.mode, name, topic: "topic.md", settings, provenance, takes }),
);
