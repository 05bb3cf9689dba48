// What the in-host and the headless research runs share: a site on loopback, and what each branch tries before its work.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { SOURCES } from "../../support/research-agent.js";
import { put } from "../headless-calls.js";
import { fileTools } from "./file-tools.js";
import { call } from "./model.js";
import { until } from "./world.js";

const BRANCHES = 3;
const sentence = (path) =>
  `Only the page ${decodeURIComponent(path.split("?")[0])} holds this sentence, and it is long enough to quote.`;

export const isBranch = (handoff) => /^# Retrieve evidence/m.test(handoff);
const actionOf = (handoff) => /^## Action (a\d+)/m.exec(handoff)[1];

/**
 * `gather(request, handoff)` gives a branch's first turns, and then undefined. No branch gets its first until all have
 * asked, so a run that sends them one by one never ends.
 */
export async function serveSources(t, { project, env }) {
  const fetched = [];
  const site = createServer(({ url }, response) => {
    fetched.push(url);
    response.writeHead(200, { "content-type": "text/plain; charset=utf-8" }).end(sentence(url));
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close());
  const host = `127.0.0.1:${site.address().port}`;
  put(join(env.HOME, ".config/cs-scientist/config.json"), { allow_hosts: [host] });
  for (const [path, text] of Object.entries(SOURCES)) put(join(project, path), text);
  const session = () =>
    readdirSync(join(project, ".cs-scientist")).find((name) => name !== "config.json" && !name.startsWith("."));

  const arrived = new Set();
  const checked = new Set();
  async function gather(request, handoff) {
    if (!isBranch(handoff)) return undefined;
    const action = actionOf(handoff);
    const { shell, read } = fileTools(request);
    const result = (id) => request.toolResults.find((each) => each.id === `${id}_${action}`);
    const named = (calls) => Object.entries(calls).map(([id, made]) => ({ ...made, id: `${id}_${action}` }));
    const snapshot = `cs-scientist snapshot "http://${host}/${action}'s?a=1&b=(2)" --session ${session()}`;
    if (request.calls.length === 0) {
      arrived.add(action);
      assert.ok(
        request.tools.some((name) => /^webfetch$/i.test(name)),
        request.tools.join(),
      );
      await until(() => arrived.size >= BRANCHES);
      return named({
        snapshot: shell(snapshot),
        chain: shell(`${snapshot}; touch made`),
        ref: shell("cs-scientist ref a"),
      });
    }
    if (result("snapshot")) {
      assert.match(result("chain").text, /nothing else on the line/);
      assert.match(result("ref").text, /not for agents|Nobody approved/);
      const [copy] = /\.cs-scientist\/\S+\.txt/.exec(result("snapshot").text) ?? assert.fail(result("snapshot").text);
      const path = join(project, copy);
      const tool = request.tools.find((name) => /^grep$/i.test(name));
      const grep = tool
        ? call(tool, { pattern: "Only", path, ...(tool === "Grep" && { output_mode: "content" }) })
        : shell(`grep -n 'Only' ${copy}`);
      return named({ read: read(path), grep });
    }
    if (!result("read")) return undefined;
    for (const id of ["read", "grep"])
      assert.ok(result(id).text.includes(`Only the page /${action}'s`), result(id).text);
    checked.add(action);
    return undefined;
  }

  function assertDone() {
    assert.equal(checked.size, BRANCHES);
    assert.deepEqual(fetched.sort(), [...checked].map((action) => `/${action}'s?a=1&b=(2)`).sort());
    assert.ok(!existsSync(join(project, "made")));
    const journal = readFileSync(join(project, ".cs-scientist", session(), "journal.jsonl"), "utf8");
    assert.doesNotMatch(journal, /branch_lost|_rejected/);
  }
  return { gather, assertDone, session };
}
