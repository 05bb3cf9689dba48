// Stands in for `claude -p`: does a handoff honestly, at ten cents a call.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { learnAgent } from "../../test/support/learn-agent.js";

const handoff = readFileSync(0, "utf8");
const angle = /^Angle (\d+)$/m.test(handoff);
const note = (mark) => appendFileSync("calls", mark);

note("+");
const { files, reply } = angle ? await findNothing() : learnAgent()(handoff);
for (const [path, content] of Object.entries(files)) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
note("-");
console.log(JSON.stringify({ type: "result", is_error: false, result: reply, total_cost_usd: 0.1 }));

/** Waits for company, and then long enough for one agent too many to show. */
async function findNothing() {
  for (let tries = 0; tries < 300 && !readFileSync("calls", "utf8").includes("++++"); tries++) await sleep(100);
  await sleep(1000);
  return { files: { [/^- Result file: `(.+)`$/m.exec(handoff)[1]]: '{"status":"done","claims":[]}' }, reply: "Done." };
}
