import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { recordCall } from "../../src/hosts/relay/calls.ts";
import { relayNext } from "../../src/hosts/relay/next.ts";
import { parseStartWords } from "../../src/hosts/relay/option-words.ts";
import { resultPath } from "../../src/protocol/paths.ts";
import { ANGLES, openAtAngles, resultFor } from "../hosts/support/angles.js";
import { converse, makeProject, put } from "./conversation.js";

const role = "cs-scientist-research";

async function atAngles(config) {
  const talk = converse((await openAtAngles(config)).root);
  await talk.command("resume");
  const agentOf = (id) => ({ role, instance: `for-${id}` });
  return {
    ...talk,
    agentOf,
    named: async () => [...(await relayNext(talk.place())).matchAll(/"prompt": "(a\d+)"/g)].map(([, id]) => id),
    sendOff: (id, by = id) => talk.tool({ kind: "dispatch", call: `call-${by}`, role, prompt: id }),
    started: (id, by = id) => talk.send({ kind: "agent_started", agent: agentOf(id), call: `call-${by}` }),
    finished(id) {
      const { branch } = talk.state().actions.find((action) => action.id === id);
      put(join(talk.root, resultPath(talk.place().id, id)), resultFor(branch));
      return talk.send({ kind: "agent_finished", agent: agentOf(id), reply: "Done." });
    },
    fanOut: () => talk.state().fanOuts.retrieve,
  };
}

test("the relay is named only as many branches as there are slots and calls left, and may rest when there are none", async () => {
  const { named, sendOff, started, finished, stop, agentOf, state, fanOut } = await atAngles({ max_calls: 8 });
  const ids = state().actions.map(({ id }) => id);
  assert.deepEqual(await named(), ids.slice(0, 4));
  const rulings = await Promise.all(ids.slice(0, 5).map((id) => sendOff(id)));
  // Calls made together are decided in any order. If the fifth is early it carries a due branch, and another is refused.
  const carried = rulings.map(({ kind, label }) => (kind === "dispatch" ? label.split(" ")[0] : kind));
  assert.deepEqual(carried.toSorted(), [...ids.slice(0, 4), "deny"].sort());
  for (const id of ids.slice(0, 4).reverse()) await started(id, ids[carried.indexOf(id)]);
  assert.deepEqual(await named(), []);
  assert.equal((await stop(ids.map((id) => agentOf(id).instance))).kind, "pass");

  await finished(ids[2]);
  await finished(ids[0]);
  assert.deepEqual(Object.keys(fanOut().done), ["angle-3", "angle-1"]);
  assert.deepEqual(await named(), [ids[4]]);
  await sendOff(ids[4], "again");
  await started(ids[4], "again");
  assert.deepEqual(await named(), []);
  for (const at of [1, 3, 4]) await finished(ids[at]);
  assert.deepEqual([state().status, Object.keys(fanOut().done).sort()], ["paused", ANGLES.slice(0, 5)]);
});

test("an agent that finishes before the host has said which call started it still finds its own branch", async () => {
  const { host, named, sendOff, started, finished, fanOut } = await atAngles();
  const ids = await named();
  for (const id of ids) await sendOff(id);
  await Promise.all([finished(ids[1]), started(ids[1])]);
  host.callThatStarted = (instance) => instance.replace("for-", "call-");
  await finished(ids[3]);
  assert.deepEqual(Object.keys(fanOut().done), ["angle-2", "angle-4"]);
});

test("a late branch is dropped once, though its siblings notice it together, and their results are kept", async () => {
  const { host, named, sendOff, started, finished, tool, agentOf, fanOut } = await atAngles();
  const [late, ...others] = await named();
  for (const id of [late, ...others]) await sendOff(id).then(() => started(id));
  recordCall({ host }, late, { id: `call-${late}`, deadline: 0 });
  await Promise.all(others.map(finished));
  assert.deepEqual([fanOut().lost, Object.keys(fanOut().done).length], [{ "angle-1": "timeout" }, 3]);
  assert.match((await tool({ kind: "web" }, agentOf(late))).reason, /withdrawn/);
});

test("--source may stand at either end of a research question, several times and in quotes", () => {
  assert.deepEqual(
    parseStartWords(`--source a --depth quick --source="b c" Why? --source 'd e' --source f`, "research"),
    {
      topic: "Why?",
      depth: "quick",
      sources: ["a", "b c", "d e", "f"],
    },
  );
  assert.deepEqual(parseStartWords("Add the --source flag", "dev"), { topic: "Add the --source flag" });
  assert.throws(() => parseStartWords("--source a Fix it", "dev"), /is for \/cs-scientist research/);
  assert.throws(() => parseStartWords("--source", "research"), /takes a file, a folder or a URL/);
});

test("no hook reads a source: --source and ref only name it, and next takes the snapshot", async () => {
  const talk = converse(makeProject());
  for (const name of ["a.md", "b é.md"]) put(join(talk.root, name), `The file ${name} has some words in it.`);
  await talk.command("research --source a.md");
  await talk.type("What do the files say?");
  assert.match((await talk.command("ref")).text, /ref PATH\|URL/);
  assert.match((await talk.command("ref missing.md")).text, /does not exist/);
  assert.equal((await talk.command('ref "b é.md"')).kind, "show");
  assert.deepEqual(talk.state().unread, ["a.md", "b é.md"]);
  await relayNext(talk.place());
  assert.deepEqual([talk.state().unread, Object.keys(talk.state().sources)], [[], ["S1", "S2"]]);
});
