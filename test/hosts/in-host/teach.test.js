import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { readIfThere } from "../../../src/store/files.ts";
import { peek } from "../../../src/store/load.ts";
import { sessionIds } from "../../../src/store/project.ts";
import { EXERCISES, NOTES, SOURCES, student, TOPIC, teachAgent } from "../../support/teach-agent.js";
import { put } from "../headless-calls.js";
import { skipOnboarding } from "../support/claude.js";
import { fileTools } from "../support/file-tools.js";
import { prepareOpencode } from "../support/opencode.js";
import { installPacked } from "../support/packed.js";
import { hasTmux, openTerminal } from "../support/terminal.js";
import { makeWorld, until } from "../support/world.js";
import { claudeHost } from "./claude-host.js";
import { converseWithServer, opencodeHost } from "./opencode-host.js";
import { setStage } from "./stage.js";

const START = `/cs-scientist teach ${TOPIC} --source ${NOTES} --depth quick`;

const inLines = (answer) => `First, é $(date) @${NOTES}:\n\n  ${answer}\n- one\n- two`;
const answerTo = student();

function stateOf({ world }) {
  const [id] = sessionIds(world.project);
  return id && peek({ root: world.project, id });
}

function assertMastered(stage, host, shown, answer) {
  const state = stateOf(stage);
  assert.equal(state.status, "completed");
  assert.match(readFileSync(join(stage.world.project, state.resultPath), "utf8"), /mastered/i);
  assert.ok(stage.handoffs.some(({ handoff }) => handoff.includes(JSON.stringify(answer))));
  const relayRead = stage.model.requests.filter((request) => !host.isAgent(request)).map(({ raw }) => raw);
  for (const { key } of EXERCISES) assert.ok(![...relayRead, shown].some((text) => text.includes(key)), key);
}

describe("teach mode in the real hosts", { concurrency: true }, () => {
  test("a lesson that stops at unit 3 in Claude Code goes on there in opencode, to its end", async (t) => {
    let current = claudeHost;
    const hostOf = ({ headers }) => ("x-opencode-session-id" in headers ? opencodeHost : claudeHost);
    const both = {
      makeWorld(t, model) {
        const hosts = ["claude", "opencode"];
        const world = makeWorld(t, { model, hosts });
        prepareOpencode(world);
        installPacked(world, { hosts });
        return world;
      },
      isAgent: (request) => hostOf(request).isAgent(request),
      isHousekeeping: (request) => hostOf(request).isHousekeeping(request),
      handoffOf: (request) => hostOf(request).handoffOf(request),
      get tools() {
        return current.tools;
      },
    };
    let refusal;
    const stage = await setStage(t, both, {
      act: teachAgent(),
      // Once the keys are written, the relay tries to read them.
      relay(request) {
        const set = stage.handoffs.find(({ verb }) => verb === "Set");
        if (!set || refusal) return;
        refusal = request.toolResults.find(({ name }) => name === "read");
        if (!refusal) return fileTools(request).read(join(stage.world.project, Object.keys(set.files)[0]));
      },
    });
    put(join(stage.world.project, NOTES), SOURCES[NOTES]);

    const claude = claudeHost.converse(stage.world);
    assert.match((await claude.say(START)).reply, /Unit 1 of 3/);
    await claude.say("next");
    const unit = (await claude.say("next")).reply;
    assert.match(unit, /Unit 3 of 3/);
    assert.match((await claude.say("stop")).reply, /your place is kept\. Type \/cs-scientist resume/);
    assert.ok(!stage.isBound());

    current = opencodeHost;
    const opencode = await converseWithServer(stage.world);
    const replies = [(await opencode.say("/cs-scientist resume")).reply];
    assert.ok(replies[0].includes(unit.slice(unit.indexOf("Unit 3 of 3")).trim()), replies[0]);
    while (stateOf(stage).status === "active") {
      assert.ok(replies.length < 15, replies.at(-1));
      const answer = answerTo(replies.at(-1));
      replies.push((await opencode.say(answer === "next" ? answer : inLines(answer))).reply);
    }
    await opencode.close();
    assert.match(replies.at(-1), /^SUCCESS:/m);
    assert.match(refusal.text, /The relay reads, writes and looks up nothing/);
    assertMastered(stage, both, replies.join("\n"), inLines(EXERCISES[0].right));
  });

  test("in Claude Code's terminal UI a student takes a whole lesson, whose units are longer than a hook can display", {
    skip: !hasTmux && "tmux is not installed",
  }, async (t) => {
    const tutor = teachAgent();
    const stage = await setStage(t, claudeHost, {
      act(handoff) {
        const work = tutor(handoff);
        const long = `${"Say it aloud once more. ".repeat(420)}Take 2*3*4 readings.`;
        for (const path in work.files) work.files[path] = work.files[path].replace("So order matters.", long);
        return work;
      },
    });
    put(join(stage.world.project, NOTES), SOURCES[NOTES]);
    skipOnboarding(stage.world);
    const terminal = openTerminal(stage.world, ["claude", "--permission-mode", "manual"]);
    const bindingFile = () => {
      const folder = join(stage.world.env.XDG_STATE_HOME, "cs-scientist/bindings");
      return join(folder, readdirSync(folder).find((name) => name.endsWith(".json")) ?? "none");
    };
    const shownQuestion = () => {
      const [action] = stateOf(stage)?.actions ?? [];
      return action?.kind === "human_gate" && readIfThere(bindingFile())?.includes(`"shown":"${action.id}"`) && action;
    };
    try {
      await terminal.waitFor(/❯/);
      await terminal.type(START);
      await until(shownQuestion, "the first unit");
      await terminal.waitFor(/Take\s+2\*3\*4\s+readings.*How would you say 2 2 2 2\?/s);
      assert.equal(terminal.screen().split("Unit 1 of 3").length, 2);
      assert.doesNotMatch(terminal.screen(), /Stop says|word for word|Type your answer\.$/m);

      const last = EXERCISES.at(-1).right;
      for (;;) {
        const action = await until(() => shownQuestion() || stateOf(stage).status === "completed", "a question");
        if (action === true) break;
        const answer = answerTo(stage.sessionFile(action.prompt.path));
        await (answer === last ? terminal.paste(inLines(last)) : terminal.type(answer));
        await until(() => stateOf(stage).actions[0]?.id !== action.id, "the answer to be taken");
      }
      await terminal.waitFor(/SUCCESS:/);
      assertMastered(stage, claudeHost, terminal.screen(), inLines(last));
    } finally {
      if (process.env.KEEP_WORLD) console.error(terminal.screen());
      await terminal.close();
    }
  });
});
