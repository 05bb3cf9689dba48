import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { skipOnboarding } from "../support/claude.js";
import { hasTmux, openTerminal } from "../support/terminal.js";
import { until } from "../support/world.js";
import { claudeHost } from "./claude-host.js";
import { assertRepairedPack, QUESTION } from "./learn-run.js";
import { setStage } from "./stage.js";

/** Long enough for the UI to fold it into a placeholder. */
const PASTED = `${QUESTION}${"\nAnd a further line, é.".repeat(8)}`;
const skip = !hasTmux && "tmux is not installed";

test("in the terminal UI, where agents run in the background, a person takes a question to a pack", {
  skip,
}, async (t) => {
  const held = { "# Plan ": false, "# Build task01": false };
  let holding = null;
  const stage = await setStage(t, claudeHost, {
    script: { failures: { task02: 1 } },
    async agent(_, handoff) {
      const heading = Object.keys(held).find((key) => !held[key] && handoff.includes(key));
      if (!heading) return;
      held[heading] = true;
      await new Promise((release) => {
        holding = release;
      });
    },
  });
  const release = () => {
    holding();
    holding = null;
  };
  skipOnboarding(stage.world);
  const terminal = openTerminal(stage.world, ["claude", "--permission-mode", "manual"]);
  try {
    await terminal.waitFor(/❯/);
    await terminal.type("/cs-scientist ");
    await terminal.waitFor(/1\. learn: start a new session/);
    await terminal.type("Learn");
    await terminal.waitFor(/What is the topic for learn\?/);
    assert.equal(stage.model.requests.filter(({ tools }) => tools.length > 0).length, 0);
    await terminal.paste(PASTED);

    // Text typed while the planner works is asked about afterwards, in the host's question dialog.
    await until(() => holding, "the planner");
    await terminal.waitFor(/Waiting\./);
    await terminal.type("/compact ");
    await terminal.waitFor(/Compacted/);
    await terminal.type("Use the shop as the example");
    await terminal.waitFor(/Noted\./);
    const compacted = await until(() => stage.model.requests.find(({ lastText }) => lastText.includes("Use the shop")));
    assert.ok(!compacted.raw.includes("zq7marker") && compacted.raw.includes("A summary, or a title."));
    assert.match(compacted.raw, /You are the relay.*Iron Rule.*Dispatched question-planner/);
    release();
    await terminal.waitFor(/You typed this while no question was open.*1\. hint.*to select/s);
    terminal.press("Enter");

    // A builder that is paused loses its step, and a new one does it after resume.
    await until(() => holding, "the first builder");
    await terminal.type("/cs-scientist pause");
    await terminal.waitFor(/is paused: the user asked/);
    release();
    await until(() => !stage.isBound(), "the conversation to be handed back");
    assert.ok(stage.model.requests.some(({ raw }) => raw.includes("Your task was withdrawn")));
    await terminal.type("/session-status ");
    await terminal.waitFor(/NEXT_ACTION: /);
    await terminal.paste(`${/ *SESSION: .*\n.*\n.*/.exec(terminal.screen())[0]}\n\n\n\n`);

    await terminal.waitFor(/SUCCESS:\S+\s+The result is in output\//);
    await until(() => !stage.isBound(), "the conversation to be handed back");
    await terminal.waitFor(/Task 1 of 3.*Task 2 of 3.*Task 3 of 3/s);
    assertRepairedPack(stage);
    assert.ok(
      stage.handoffs
        .findLast(({ verb, task }) => verb === "Build" && task === "task01")
        .handoff.includes("Use the shop"),
    );
    const { topic } = JSON.parse(stage.sessionFile("session_state.json"));
    assert.equal(readFileSync(join(stage.world.project, topic), "utf8"), PASTED);
  } finally {
    if (process.env.KEEP_WORLD) console.error(terminal.screen());
    await terminal.close();
  }
});
