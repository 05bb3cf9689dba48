import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { LIMITS } from "../../src/protocol/settings.ts";
import { newProject, open } from "../../test/support/project.js";
import { capped, endless, exited, raise, refusedBy, writeSparse } from "./capped.js";
import { filled, SHAPES } from "./shapes.js";

const key = "topic_bytes";
const limit = LIMITS[key];
const HOOK = fileURLToPath(new URL("../../dist/hook.cjs", import.meta.url));
const textOf = (bytes, shape = "one huge line") => filled(bytes, SHAPES[shape], "Why ", "?");

export const topics = {
  past: [
    ["Topic file, one byte over", (project) => project.write("topic.md", textOf(limit + 1)), "topic.md"],
    ["Topic file, sparse, 10 GB", (project) => writeSparse(project, "topic.md"), "topic.md"],
    ["Topic on stdin, one byte over", () => textOf(limit + 1), "-"],
    ["Topic on stdin, endless", endless, "-"],
  ]
    .map(([what, prepare, file]) => ({ key, what, run: () => refuseTopic(prepare, file) }))
    .concat(
      { key, what: "`+ask` by hook, one byte over", run: () => refuseByHook(`+ask ${textOf(limit + 1)}`) },
      { key, what: "`+ask` by hook, 16 times over", run: () => refuseByHook(`+ask ${textOf(16 * limit)}`) },
      { key, what: "Answer, one byte over", run: () => refuseAnswer(textOf(limit + 1)) },
      { key, what: "Answer, endless", run: () => refuseAnswer(endless()) },
    ),
  within: [
    ["learn", "one huge line", "-"],
    ["dev", "tiny lines", "topic.md"],
    ["research", "Chinese and Russian", "topic.md"],
    ["teach", "blank lines", "-"],
  ]
    .map(([mode, shape, file]) => ({
      what: `${mode} topic ${file === "-" ? "on stdin" : "file"}, ${shape}`,
      run: (bytes) => takeTopic(mode, textOf(bytes, shape), file),
    }))
    .concat(
      { what: "Question by hook, one word", run: (bytes) => takeByHook(textOf(bytes, "one word")) },
      { what: "Answer, tiny lines", run: (bytes) => takeAnswer(textOf(bytes, "tiny lines")) },
    )
    .map((each) => ({ key, limit, ...each })),
};

async function refuseTopic(prepare, file) {
  const project = newProject();
  const run = await capped(project, ["start", "learn", "--file", file], { input: prepare(project) });
  assert.ok(!project.has(".cs-scientist") && !project.has("input"), "It left files behind.");
  return refusedBy(run, key, 2);
}

async function takeTopic(mode, text, file) {
  const project = newProject({ "topic.md": text });
  const start = exited(await capped(project, ["start", mode, "--file", file], { input: file === "-" ? text : "" }), 0);
  const next = exited(await capped(project, ["next"]), 0);
  const status = exited(await capped(project, ["status"]), 0);
  const cpu = next.cpu + status.cpu;
  return { "`start`": start, "`next` and `status`": { cpu, mib: Math.max(next.mib, status.mib) } };
}

function typeInHost(project, prompt) {
  const event = { hook_event_name: "UserPromptSubmit", session_id: randomUUID(), cwd: project.root, prompt };
  return capped(project, [], { program: HOOK, input: JSON.stringify(event) });
}

async function refuseByHook(prompt) {
  const project = newProject();
  const run = refusedBy(await typeInHost(project, prompt), key, 0);
  assert.equal(JSON.parse(run.stdout).decision, "block");
  assert.ok(!project.has("input"), "It saved the question.");
  return run;
}

async function takeByHook(text) {
  const project = newProject();
  const run = exited(await typeInHost(project, `+ask ${text}`), 0);
  const [name] = readdirSync(join(project.root, "input/questions"));
  assert.ok(project.read(`input/questions/${name}`) === text, "The saved question differs.");
  return { "`+ask`": run };
}

async function asking() {
  const session = await open();
  await session.step((work) => Object.assign(work, { result: { status: "needs_input", question: "Which cache?" } }));
  return [session, (await session.due()).id];
}

async function refuseAnswer(input) {
  const [session, id] = await asking();
  const run = refusedBy(await capped(session, ["answer", id], { input }), key, 2);
  raise(session, key, limit + 1);
  exited(await capped(session, ["answer", id], { input: textOf(limit + 1) }), 0);
  return run;
}

async function takeAnswer(input) {
  const [session, id] = await asking();
  const run = exited(await capped(session, ["answer", id], { input }), 0);
  assert.ok(session.read(session.file(`actions/${id}/answer.md`)) === input, "The stored answer differs.");
  return { "`answer`": run };
}
