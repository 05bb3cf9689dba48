// Takes the place of `claude -p`, so that the commands that need a host can end in each of their ways.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { learnAgent } from "../support/learn-agent.js";

const handoff = readFileSync(0, "utf8");
if (process.env.STAND_IN === "interrupts") {
  process.kill(process.ppid, "SIGTERM");
  setTimeout(() => {}, 60_000);
} else {
  const { files, reply } =
    process.env.STAND_IN === "guide" ? { files: {}, reply: "It is done." } : learnAgent()(handoff);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  console.log(JSON.stringify({ type: "result", is_error: false, result: reply, total_cost_usd: 0.01 }));
}
