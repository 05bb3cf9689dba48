import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sessionIds } from "../../../src/store/project.ts";
import { fakeClipboard } from "../../support/clipboard.js";
import { skipOnboarding } from "../support/claude.js";
import { hang } from "../support/model.js";
import { OPENCODE_MODEL } from "../support/opencode.js";
import { hasTmux, openTerminal } from "../support/terminal.js";
import { until } from "../support/world.js";
import { claudeHost } from "./claude-host.js";
import { opencodeHost, serve } from "./opencode-host.js";
import { setStage } from "./stage.js";

// A question's first words name its file, so the marker comes after them.
const QUESTION = 'How do big shared web caches expire, given "$HOME" and zq7secret?';
const ORDINARY = "seed the database with test users";

async function prepare(t, host) {
  const stage = await setStage(t, host, {
    relay: ({ raw }) => (raw.includes("You are the relay") ? undefined : "An ordinary reply."),
    agent: hang,
  });
  const { model, world } = stage;
  const folder = join(world.project, "input/questions");
  return {
    ...stage,
    questions: () => readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8")),
    assertNothingLeaked: () => assert.ok(model.requests.every(({ raw }) => !raw.includes("zq7secret"))),
    async assertPlannerGetsThePath() {
      const handoff = host.handoffOf(await until(() => model.requests.find(host.isAgent), "the planner"));
      const { mode, topic } = JSON.parse(stage.sessionFile("session_state.json"));
      assert.equal(mode, "learn");
      assert.ok(handoff.includes(topic));
      assert.equal(readFileSync(join(world.project, topic), "utf8"), QUESTION);
    },
  };
}

/** `say` gives what the host showed. The wait for a hung clipboard is left under way, so that other checks share it. */
async function refusesBadInput({ world }, say) {
  const bin = join(world.dir, "bin");
  assert.match(await say("+start"), /There is no saved question/);
  assert.match(await say("+start gone.md"), /gone\.md does not exist/);
  assert.match(await say("+ask"), /no clipboard program is on PATH/);
  fakeClipboard(bin, { xclip: "true" });
  assert.match(await say("+ask"), /clipboard is empty/);
  fakeClipboard(bin, { xclip: 'touch "$HOME/hanging"; sleep 600' });
  const hung = say("+ask");
  await until(() => existsSync(join(world.home, "hanging")), "the clipboard program");
  return async () => assert.match(await hung, /xclip did not give the clipboard within 5 s/);
}

test("under claude -p triggers save, refuse and start, and no question reaches the model", async (t) => {
  const stage = await prepare(t, claudeHost);
  const { world, model } = stage;
  const alone = async (text) => Object.values(await claudeHost.converse(world).say(text)).join("\n");
  const assertHangEnded = await refusesBadInput(stage, alone);

  const talk = claudeHost.converse(world);
  await Promise.all([talk.say(`+ask ${QUESTION}`), alone(` +ASK：${QUESTION}`), alone(`+ask-strict ${QUESTION}`)]);
  assert.deepEqual(stage.questions(), [QUESTION, QUESTION, QUESTION]);
  assert.equal(model.requests.length, 0);
  assert.equal((await talk.say(ORDINARY)).reply, "An ordinary reply.");
  assert.deepEqual(sessionIds(world.project), []);

  talk.say("+start").catch(() => {});
  await stage.assertPlannerGetsThePath();
  await assertHangEnded();
  rmSync(join(world.pluginDir, "dist"), { recursive: true });
  assert.match(await alone(`+ask ${QUESTION}`), /neither saved nor sent/);
  stage.assertNothingLeaked();
});

test("in Claude Code's terminal UI a question stays out of later requests", {
  skip: !hasTmux && "tmux is not installed",
}, async (t) => {
  const stage = await prepare(t, claudeHost);
  skipOnboarding(stage.world);
  const terminal = openTerminal(stage.world, ["claude", "--permission-mode", "manual"]);
  try {
    await terminal.waitFor(/❯/);
    await terminal.type(`+ask ${QUESTION}`);
    await terminal.waitFor(/Saved as input.*Ctrl\+C clears it.*❯\s\+ask/s);
    assert.equal(stage.model.requests.length, 0);
    terminal.press("C-c");
    await until(() => !terminal.screen().includes("zq7secret"), "the input box to be cleared");
    await terminal.type("+ask");
    await stage.assertPlannerGetsThePath();
    stage.assertNothingLeaked();
  } finally {
    if (process.env.KEEP_WORLD) console.error(terminal.screen());
    await terminal.close();
  }
});

test("in opencode triggers save, refuse and start, and no request, title or summary holds a question", async (t) => {
  const stage = await prepare(t, opencodeHost);
  const { world, model } = stage;
  const { post, get, close } = await serve(world);
  // With no title given, opencode asks the model for one.
  const converse = async () => (await post("/session", {})).id;
  const send = (id, text) => post(`/session/${id}/message`, { parts: [{ type: "text", text }] });
  const id = await converse();
  async function say(text) {
    await send(id, text);
    const parts = (await get(`/session/${id}/message`)).flatMap((message) => message.parts);
    return parts
      .slice(-4)
      .map((part) => part.text)
      .join("\n");
  }
  const assertHangEnded = await refusesBadInput(stage, say);

  await world.run("opencode", ["run", `+ask ${QUESTION}`]);
  await assertHangEnded();
  const other = await converse();
  await Promise.all([send(id, ` +ASK：${QUESTION}`), send(other, `+ask ${QUESTION}`)]);
  assert.deepEqual(stage.questions(), [QUESTION, QUESTION, QUESTION]);
  assert.equal(model.requests.length, 0);

  await send(other, ORDINARY);
  assert.ok(model.requests.some(({ lastText }) => lastText === ORDINARY));
  const [providerID, modelID] = OPENCODE_MODEL.split("/");
  await post(`/session/${other}/summarize`, { providerID, modelID });
  assert.ok(model.requests.some((request) => opencodeHost.isHousekeeping(request) && request.raw.includes(ORDINARY)));
  assert.deepEqual(sessionIds(world.project), []);

  // The planner hangs, so a turn that ends or fails has gone wrong, and says how.
  const ended = send(id, "+start").then((last) => assert.fail(`The turn ended: ${JSON.stringify(last)}`));
  await Promise.race([stage.assertPlannerGetsThePath(), ended]);
  stage.assertNothingLeaked();
  await close();
});
