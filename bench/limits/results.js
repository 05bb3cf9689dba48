import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../src/protocol/settings.ts";
import { learnAgent, PLAN } from "../../test/support/learn-agent.js";
import { open } from "../../test/support/project.js";
import { capped, endless, exited, raise, refusedBy, writeSparse } from "./capped.js";
import { filled, SHAPES } from "./shapes.js";

const key = "result_bytes";
const limit = LIMITS[key];

const planWith = (bytes, unit, head, tail) => filled(bytes, unit, `${JSON.stringify(PLAN).slice(0, -1)},${head}`, tail);
const longString = (bytes) => planWith(bytes, SHAPES["one huge line"], '"notes":"', '"}');
const tinyItems = (bytes) => planWith(bytes, "0,", '"notes":[', "0]}");
const wrongItems = (bytes) => planWith(bytes, "0,", '"core_concepts":[', "0]}");
const concepts = (bytes) =>
  planWith(bytes, '{"name":"气体","meaning":"газ"},', '"core_concepts":[', '{"name":"a","meaning":"b"}]}');
const nested = (bytes) => "[".repeat(bytes / 2) + "]".repeat(bytes / 2);
const prose = (shape) => (bytes) => filled(bytes, SHAPES[shape], "# Plan\n", "End.");

/** Each brings a session to a due action and does it honestly, but for the one part that `submit` is given. */
const PARTS = {
  "Result file": () => dueAction("plan", (action) => action.result_file),
  "Delivered file": () => dueAction("plan", (action) => action.writes.find((path) => path.includes("contract"))),
  Reply: () => dueAction("critic", () => null),
};

export const results = {
  past: [
    ["Result file", "one byte over", longString],
    ["Result file", "sparse, 10 GB"],
    ["Delivered file", "one byte over", prose("one huge line")],
    ["Delivered file", "sparse, 10 GB"],
    ["Reply", "one byte over", verdict("one huge line")],
    ["Reply", "endless"],
  ].map(([part, how, make]) => ({ key, what: `${part}, ${how}`, run: () => refuse(part, make) })),
  within: [
    ["Result file", "a million numbers", tinyItems],
    ["Result file", "concepts in Chinese and Russian", concepts],
    ["Result file", "a million wrong items (refused)", wrongItems, /core_concepts\[0\]|too many values/],
    ["Result file", "nested a million deep (refused)", nested, /nesting too deep|expected object/],
    ["Delivered file", "tiny lines", prose("tiny lines")],
    ["Reply", "one huge line", verdict("one huge line")],
    ["Reply", "tiny lines", verdict("tiny lines")],
    ["Reply", "blank lines", verdict("blank lines")],
  ].map(([part, how, make, refusal]) => ({
    key,
    limit,
    what: `${part}, ${how}`,
    async run(bytes) {
      const { submit, honest } = await PARTS[part]();
      return { "`submit`": exited(await submit(make(bytes, honest)), refusal ? 1 : 0, refusal) };
    },
  })),
};

function verdict(shape) {
  return (bytes, honest) => filled(bytes, SHAPES[shape], honest.replace(/none\n---$/, "See "), "end\n---");
}

async function dueAction(turn, pathOf) {
  const session = await open();
  if (turn === "critic") await session.step();
  const action = await session.due();
  const { files, reply } = learnAgent()(await session.prompt());
  for (const [path, content] of Object.entries(files)) session.write(path, content);
  const path = pathOf(action);
  const submit = (content) => {
    if (path && content !== undefined) session.write(path, content);
    return capped(session, ["submit", action.id, "--instance", "agent"], { input: path ? "" : content });
  };
  return { session, path, submit, honest: path ? files[path] : reply };
}

/** What is just over gets in once the limit is raised. What is far over can be replaced. */
async function refuse(part, make) {
  const { session, path, submit, honest } = await PARTS[part]();
  const content = make?.(limit + 1, honest);
  if (!make && path) writeSparse(session, path);
  const run = refusedBy(await submit(content ?? (path ? undefined : endless())), key, 1);
  if (path) assert.equal(statSync(join(session.root, path)).size, make ? limit + 1 : 10e9);
  if (make) raise(session, key, limit + 1);
  exited(await submit(content ?? honest), 0);
  return run;
}
