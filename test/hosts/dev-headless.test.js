// `cs-scientist run dev` on each real host, with a scripted model.
import assert from "node:assert/strict";
import { test } from "node:test";
import { devAgent, REQUEST } from "../support/dev-agent.js";
import { assertQuickFix, COMMAND, UNAPPROVED } from "./support/dev-session.js";
import { fileTools } from "./support/file-tools.js";
import { playLearn } from "./support/learn-model.js";
import { startModel } from "./support/model.js";
import { prepareOpencode } from "./support/opencode.js";
import { CLI, makeWorld } from "./support/world.js";

for (const host of ["claude", "opencode"]) {
  test(`an unattended dev run on ${host} makes a change, and its worker runs only the allowed command`, async (t) => {
    const model = await startModel(t);
    const world = makeWorld(t, { model, hosts: [host] });
    if (host === "opencode") prepareOpencode(world);
    const play = playLearn(world, { act: devAgent({ command: COMMAND }) });
    const tried = [COMMAND, UNAPPROVED, `${COMMAND}; ${UNAPPROVED}`];
    model.handler = async (request) => {
      const reply = await play(request);
      const hasWritten =
        play.calls.at(-1).verb === "Write the code" && /write/i.test(request.toolResults[0]?.name ?? "");
      return hasWritten ? tried.map((command) => fileTools(request).shell(command)) : reply;
    };

    const flags = ["--depth", "quick", "--yes", "--allow-command", COMMAND, "--json"];
    const { code, stdout, stderr } = await world.run(process.execPath, [CLI, "run", "dev", REQUEST, ...flags]);
    assert.equal(code, 0, stderr + stdout);
    assertQuickFix(world, JSON.parse(stdout).session, play.calls);
    const results = model.requests.flatMap(({ toolResults }) => toolResults);
    const [allowed, ...refused] = tried.map((command) => results.find(({ input }) => input.command === command).text);
    assert.match(allowed, /^# pass 1$/m);
    for (const text of refused) assert.match(text, /Nobody approved that command/);
  });
}
