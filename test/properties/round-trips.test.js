import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { changeGoal, takeInGoals } from "../../src/engine/goals.ts";
import { emptyState } from "../../src/engine/state.ts";
import { Turn } from "../../src/engine/turn.ts";
import { goalsText } from "../../src/engine/views.ts";
import { readKnowledgeFile } from "../../src/evidence/knowledge/entries.ts";
import { parseGoalWords } from "../../src/hosts/conversation/goal-words.ts";
import { parseStartWords } from "../../src/hosts/conversation/option-words.ts";
import { parseTrigger } from "../../src/hosts/conversation/triggers/parse.ts";
import { findMode, MENU_MODES } from "../../src/loader/catalog.ts";
import { render } from "../../src/loader/render.ts";
import { readGoalLines } from "../../src/protocol/goals-file.ts";
import { readLooseJson } from "../../src/protocol/loose-json.ts";
import { PRIORITIES } from "../../src/protocol/records.ts";
import { DEPTHS } from "../../src/protocol/settings.ts";
import { oneLine } from "../../src/protocol/text.ts";
import { layOutStatus, parseResumeBlock } from "../../src/runtime/status.ts";
import { READERS } from "./parsers/readers.js";
import { soup } from "./parsers/text.js";
import { holds } from "./seeded.js";

const textFor = (reader) => soup(READERS[reader].words, 5).filter((text) => oneLine(text));
const priority = fc.constantFrom(...PRIORITIES);

test("goals.md is read as it was written, and taking it in changes nothing", (t) => {
  const text = textFor("goals.md");
  const change = fc.record({
    text,
    verb: fc.constantFrom("add", "done", "block"),
    priority,
    reason: text,
    until: text,
  });
  return holds(
    t,
    300,
    fc.property(text, fc.array(change, { maxLength: 4 }), (topic, changes) => {
      const turn = new Turn({ ...emptyState(), topic: oneLine(topic), phase: "SCOPE" }, "", { render });
      for (const each of changes) for (const verb of ["add", each.verb]) changeGoal(turn, { ...each, verb });
      const lines = readGoalLines(goalsText(turn));
      const essence = (goals) =>
        goals.map(({ text, status, detail, when }) => [text, status, detail || "", when || ""]).sort();
      assert.deepEqual(essence(lines), essence(turn.state.goals));
      const { length } = turn.events;
      takeInGoals(turn, lines);
      assert.equal(turn.events.length, length);
    }),
  );
});

test("no text changes the id or the tag of its entry in the knowledge base, or adds an entry", (t) => {
  const tag = fc.constantFrom("FACT", "VERIFIED: a test", "HYPOTHESIS: H1", "REFUTED: a run", "DECISION", "CORE");
  return holds(
    t,
    500,
    fc.property(fc.array(fc.tuple(tag, textFor("a knowledge base")), { maxLength: 4 }), (given) => {
      const entries = given.map(([tag, text], at) => ({ id: `E${at}`, tag, text: oneLine(text) }));
      const file = render("views/knowledge-base", { session: "s", sections: [{ title: "Findings", entries }] });
      assert.deepEqual(
        readKnowledgeFile(file).map(({ id, tag }) => [id, tag]),
        entries.map(({ id, tag }) => [id, tag.split(":")[0]]),
      );
    }),
  );
});

test("JSON is read as JSON.parse reads it, in a fence or not", (t) => {
  const text = soup(['**"a"**:', "```", "//", "/*", ",]", "\n```\n"], 4);
  const value = fc.dictionary(
    fc.constantFrom("a", "b c", "constructor"),
    fc.oneof(text, fc.jsonValue({ maxDepth: 2 })),
  );
  const dress = fc.constantFrom("$&", "\ufeff$&", "Here:\n```json\n$&\n```\nDone.", "~~~\r\n$&\r\n~~~");
  return holds(
    t,
    500,
    fc.property(value, dress, fc.nat(2), (data, around, indent) => {
      const json = JSON.stringify(data, null, indent);
      assert.deepEqual(readLooseJson(json.replace(/.*/s, around)), { value: JSON.parse(json) });
    }),
  );
});

test("what follows a trigger arrives unchanged, and nothing that a word precedes is a trigger", (t) => {
  const trigger = fc.constantFrom("+ask ", "+ASK:", "+ask-strict\n", "seedx ", "用 sx 调研问题：", "modo dev ");
  return holds(
    t,
    300,
    fc.property(trigger, textFor("a trigger"), (words, text) => {
      assert.equal(parseTrigger(`${words}a${text}`).text, `a${text}`);
      assert.equal(parseTrigger(`a ${words}${text}`), null);
    }),
  );
});

test("options are taken off either end of a command's words, and the rest arrives unchanged", (t) => {
  const text = textFor("the words that start a session").map((inner) => `a ${inner.replace(/["']/g, "")} b c`);
  const sources = fc.array(fc.constantFrom("a.md", "my notes/é.pdf", "it's.txt"), { minLength: 1, maxLength: 3 });
  return holds(
    t,
    300,
    fc.property(text, fc.constantFrom(...DEPTHS), sources, fc.nat(4), priority, (topic, depth, paths, split, level) => {
      const options = [...paths.map((path) => `--source "${path}"`), `--depth=${depth}`];
      const words = options.toSpliced(split, 0, topic).join(" ");
      assert.deepEqual(parseStartWords(words, findMode("teach")), { topic, depth, sources: paths });
      const goal = parseGoalWords(`block ${topic} --until "${topic}" --priority ${level.toLowerCase()}`);
      assert.deepEqual(goal, { verb: "block", text: topic, priority: level, reason: undefined, until: topic });
    }),
  );
});

test("the resume block that status prints names its own session, whatever the topic", (t) => {
  const id = fc.tuple(fc.stringMatching(/^[a-z0-9-]{1,30}$/), fc.constantFrom(...MENU_MODES));
  return holds(
    t,
    200,
    fc.property(id, textFor("a resume block"), ([slug, mode], topic) => {
      const session = `${slug}_${mode}_20260102`;
      const page = layOutStatus({ rows: [], goals: [], recent: [], next: "Go on.", resume: { session, topic } });
      assert.equal(parseResumeBlock(page.slice(page.indexOf("SESSION:"))), session);
    }),
  );
});
