// Each reader with sound samples of its format, the words that the format is made of, and the most bytes that it gets.

import { validateKnowledge } from "../../../src/evidence/knowledge/validate.ts";
import { readCargo } from "../../../src/evidence/tests/cargo.ts";
import { readGo } from "../../../src/evidence/tests/go.ts";
import { readJest } from "../../../src/evidence/tests/jest.ts";
import { readJunit } from "../../../src/evidence/tests/junit.ts";
import { readOutput } from "../../../src/evidence/tests/read.ts";
import { merge } from "../../../src/evidence/tests/report.ts";
import { errorSignature } from "../../../src/evidence/tests/signature.ts";
import { readTapDocuments } from "../../../src/evidence/tests/tap.ts";
import { folderStatus } from "../../../src/extras/plugin-import/show.ts";
import { parseGoalWords } from "../../../src/hosts/conversation/goal-words.ts";
import { parseStartWords, takeOption, unquote } from "../../../src/hosts/conversation/option-words.ts";
import { parseTrigger } from "../../../src/hosts/conversation/triggers/parse.ts";
import { readGoalLines } from "../../../src/protocol/goals-file.ts";
import { readLooseJson } from "../../../src/protocol/loose-json.ts";
import { LIMITS } from "../../../src/protocol/settings.ts";
import { readVerdict } from "../../../src/protocol/verdict.ts";
import { parseResumeBlock } from "../../../src/runtime/status.ts";
import { newProject } from "../../support/project.js";

export const PATHS = { relative: (path) => path, isFile: (path) => path.endsWith(".test.js") };

const words = (text) => text.split("¦");
const VERDICT = `[RETURN → cs-scientist-critic]
---
VERDICT: FAIL
GATE: G
CRITERIA:
- C1: met. Yes.
  - C2 (b): unmet. No.
FAILURES:
- [method] C2: vague
HUMAN_QUESTIONS: none
---`;
const GOALS = "## Primary Goal\nT\n## Active\n- [ ] HIGH | a | phase: P\n- [x] b | closed_at: P | result: r\n";
const KNOWLEDGE = `# Knowledge base: T
## Verified
- [FACT] a is b — Source: t, https://example.org <!-- id: F1 -->
- [HYPOTHESIS: H1] c | Evidence: F1 [FACT]
  more
- [VERIFIED: F1](x) F2: a isn't b. Contradicts: F1
- [OPEN] F1 or F2?
`;
const GOAL_WORDS = words("- [ ] ¦- [x] ¦- [!] ¦HIGH¦ | ¦phase: ¦result: ¦## Primary Goal\n¦1. ¦a¦**");
const KNOWLEDGE_WORDS = words(
  "- [FACT] a\n¦- ¦[VERIFIED: ¦[OPEN] ¦[¦]¦](¦F1¦ F1¦1¦a¦a-¦ | Evidence: ¦ — Source: ¦<!-- id: ¦-->¦## ¦not ¦verified ¦```¦http://¦\u001b[¦\u0301",
);

function folderWith(name) {
  const project = newProject();
  const place = { root: project.root, id: "t_research_20260101" };
  return (text) => {
    project.write(`.cs-scientist/${place.id}/${name}`, text);
    return folderStatus(place);
  };
}

export const READERS = {
  "a verdict": {
    read: (text) => readVerdict(text, "G", 2),
    samples: [VERDICT],
    words: words(
      "VERDICT: ¦PASS¦CRITERIA:\n¦FAILURES:\n¦- C1: met. a\n¦- ¦C1¦ (¦met¦none¦[method]¦---¦```¦[RETURN¦a\n¦1",
    ),
    bytes: LIMITS.result_bytes,
  },
  "loose JSON": {
    read: readLooseJson,
    samples: ['Here:\n```json\n{ **"a"**: [1, "b",], "**c**": {} // d\n}\n```\n'],
    words: words('{"a":¦[¦],¦1,¦"¦**¦**"a¦```¦~~~¦/*¦//¦a¦\\u'),
    bytes: LIMITS.result_bytes,
  },
  "goals.md": { read: readGoalLines, samples: [GOALS], words: GOAL_WORDS, bytes: LIMITS.result_bytes },
  "a knowledge base": {
    read: validateKnowledge,
    samples: [KNOWLEDGE],
    words: KNOWLEDGE_WORDS,
    bytes: LIMITS.result_bytes,
  },
  "a trigger": {
    read: parseTrigger,
    samples: ["+ask-strict : a", "用 seedx 调研 问题 ：a", "modo dev\n a"],
    words: words("+ask¦+start¦用¦sx¦问题¦：¦modo¦ dev¦\u3000¦a"),
    bytes: LIMITS.topic_bytes,
  },
  "the words that start a session": {
    read: (text) => [takeOption(text, "session"), unquote(text), parseStartWords(text, { takesSources: true })],
    samples: ['--depth quick --source "a b" topic --source=c --session d'],
    words: words(' --depth¦ --source¦ --source a¦ --source "¦ --session¦ --session=¦ --no-view¦ quick¦=¦a'),
    bytes: LIMITS.topic_bytes,
  },
  "the words of a goal": {
    read: parseGoalWords,
    samples: ['block "a" --reason b --until=c --priority low'],
    words: words("add¦ --reason ¦ --priority=¦HIGH¦a"),
    bytes: LIMITS.topic_bytes,
  },
  "a resume block": {
    read: parseResumeBlock,
    samples: ["```\nSESSION: .cs-scientist/a_dev_20260101/session_state.json\nTOPIC: b\nNEXT_ACTION: c"],
    words: words("SESSION: ¦TOPIC:¦NEXT_ACTION:¦a_dev_20260101¦```¦─¦=¦/¦a"),
    bytes: LIMITS.topic_bytes,
  },
  "the state of a folder with no journal": {
    read: folderWith("session_state.json"),
    samples: ['{"schema_version": "1.1", "mode": "dev", "topic": "a", "phase": "INIT", "gates": {"GATE_1": "pass"}}'],
    words: words('"mode":¦"topic":¦"gates":¦null¦[¦{}¦1¦,¦a'),
    bytes: LIMITS.result_bytes,
  },
  "the goals of a folder with no journal": {
    read: folderWith("goals.md"),
    samples: [GOALS],
    words: GOAL_WORDS,
    bytes: LIMITS.result_bytes,
  },
  "the log of a folder with no journal": {
    read: folderWith("activity_log.jsonl"),
    samples: ['{"ts": "1", "phase": "a", "summary": "b", "iteration": 1},\n'],
    words: words('{"summary":"a"}\n¦"ts":¦null¦[¦,¦a\n¦\u001b[¦;'),
    bytes: LIMITS.result_bytes,
  },
  "the claims of a folder with no journal": {
    read: folderWith("knowledge_base.md"),
    samples: ["# Knowledge base: T\na\n"],
    words: words("# ¦- [FACT] a\n¦a¦—"),
    bytes: LIMITS.result_bytes,
  },
  TAP: {
    read: (text) => merge(readTapDocuments(text, PATHS)),
    samples: [
      "TAP version 13\n# Subtest: a\n    ok 1 - b # SKIP\n    1..1\nnot ok 1 - a\n  ---\n  error: c\n  ...\n1..1\n",
    ],
    words: words("TAP version 13\n¦ok 1 - a\n¦not ok¦1..¦    ¦  ---\n¦# TODO¦ > ¦Bail out!¦a¦1"),
    bytes: LIMITS.result_bytes,
  },
  "JUnit XML": {
    read: (text) => readJunit(text, PATHS),
    samples: [
      '<testsuite name="s"><testcase name="a&amp;" classname="c"><error message="m">E  x</error></testcase></testsuite>',
    ],
    words: words('<testsuite>¦<testcase name="a"/>¦<failure/>¦&#x¦&#999999;¦<!--¦<![CDATA[¦ a="b"¦E fixture \'¦a'),
    bytes: LIMITS.result_bytes,
  },
  "Go's report": {
    read: readGo,
    samples: ['{"Action":"run","Package":"p","Test":"a/b"}\n{"Action":"fail","Package":"p"}\nFAIL\tq [build failed]\n'],
    words: words('","Test":1,"a":"¦","Action":"constructor¦"Test":¦"Package":¦{}¦1¦FAIL¦a'),
    bytes: LIMITS.result_bytes,
  },
  "Cargo's report": {
    read: readCargo,
    samples: [
      "  Running unittests a.rs (t/b-0123456789abcdef)\nrunning 2 tests\ntest a::b (line 1) ... ok\ntest c ... ignored, d\n",
    ],
    words: words("running 1 test\n¦test ¦ ... ¦ok¦ ... ok,¦ Running ¦ (¦)¦/¦ (line ¦a"),
    bytes: LIMITS.result_bytes,
  },
  "Jest's report": {
    read: (text) => readJest(text, PATHS),
    samples: [
      '{"testResults":[{"name":"a","status":"failed","assertionResults":[{"ancestorTitles":[],"title":"b","status":"failed"}]}]}',
    ],
    words: words("null¦[¦1¦,¦a"),
    bytes: LIMITS.result_bytes,
  },
  "a command's output": {
    read: (output) => readOutput(output, PATHS),
    samples: ["a\n<?xml?>\n<testsuites></testsuites>\n{ a\n"],
    words: words('<?xml\n¦<testsuite \n¦{"numTotalTestSuites":¦{\n¦"Action":"¦1..1\n¦a'),
    bytes: LIMITS.result_bytes,
  },
  "an error's signature": {
    read: (output) => errorSignature({ exitCode: 1, timedOut: false, output }),
    samples: ["Compiling a\n > 1 | b/c.js:1:2 (3 ms) time=4\n"],
    words: words("a¦1¦/¦time¦a \n"),
    bytes: 32 * 1024,
  },
};
