import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PANELS } from "../../modes/dev/criteria.ts";
import { reviewFor, seatIn, WORKFLOWS } from "../support/gate-workflow.js";
import { runClaude } from "./support/claude.js";
import { call, hang, httpError, startModel } from "./support/model.js";
import { makeWorld } from "./support/world.js";

/** Has real Claude Code run a saved workflow. `odd` maps a seat to what its reviewer does instead of passing. */
async function runWorkflow(t, name, args, odd = {}) {
  const seats = new Set();
  let result;
  const model = await startModel(t, (request) => {
    const prompt = request.prompts.join("\n");
    const seat = seatIn(prompt);
    if (seat) {
      seats.add(seat);
      if (request.calls.length > 0) return "Done.";
      return odd[seat]?.(prompt) ?? call("StructuredOutput", reviewFor(prompt));
    }
    result ??= /<result>(.*)<\/result>/s.exec(request.lastText)?.[1];
    return request.calls.length > 0 ? "Done." : call("Workflow", { name, args });
  });
  const world = makeWorld(t, { model });
  cpSync(WORKFLOWS, join(world.home, ".claude/workflows"), { recursive: true });
  const { code, stderr } = await runClaude(world, `Run the ${name} workflow.`, {
    args: ["--allowedTools", "Workflow"],
  });
  assert.equal(code, 0, stderr);
  return { ...JSON.parse(result), seats: [...seats].sort() };
}

const receipts = ({ lost }) => lost.map(({ seat, receipt }) => `${seat} ${receipt}`);

test("design-gate fails in Claude Code when one of its five reviewers does", async (t) => {
  const security = (prompt) => call("StructuredOutput", reviewFor(prompt, "The name reaches a shell."));
  const result = await runWorkflow(t, "design-gate", "Run `ls $name` for each upload.", { security });
  assert.deepEqual(result.seats, Object.keys(PANELS.design).sort());
  assert.equal(result.verdict, "FAIL");
  assert.deepEqual(result.failures, ["security C1: The name reaches a shell."]);
  assert.deepEqual([result.reviews.length, result.lost], [5, []]);
});

test("plan-gate does not pass in Claude Code when a reviewer's call fails, and keeps the other reviews", async (t) => {
  const result = await runWorkflow(t, "plan-gate", { artifact: "plan.md" }, { scope: () => httpError(400) });
  assert.deepEqual(result.seats, Object.keys(PANELS.plan).sort());
  assert.deepEqual([result.verdict, receipts(result), result.reviews.length], ["INCOMPLETE", ["scope null"], 2]);
});

test("reviewers that hang do not stall a workflow in Claude Code", async (t) => {
  const odd = { feasibility: hang, completeness: hang, scope: hang };
  const result = await runWorkflow(t, "plan-gate", { artifact: "plan.md", timeout_seconds: 0.5 }, odd);
  assert.equal(result.verdict, "INCOMPLETE");
  assert.deepEqual(receipts(result), ["feasibility timeout", "completeness timeout", "scope timeout"]);
});

test("with no args, a workflow in Claude Code calls no agent and says what it needs", async (t) => {
  const { verdict, error, seats } = await runWorkflow(t, "design-gate");
  assert.deepEqual([verdict, seats], ["NOT_RUN", []]);
  assert.match(error, /no design to judge\. Give args/);
});
