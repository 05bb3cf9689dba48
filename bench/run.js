// npm run bench: what a hook and each command of the cycle cost, as multiples of `node -e ""` in the same run.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { MANUAL } from "../src/protocol/action.ts";
import { pause, resume } from "../src/runtime/index.ts";
import { sessionStateFile } from "../src/store/user-state.ts";
import { learnAgent } from "../test/support/learn-agent.js";
import { BIN, newProject, open } from "../test/support/project.js";
import { medians, peakMemory, report, run } from "./measure.js";

const LONG_JOURNAL = 10_000;

const cli = (project, ...args) => ({ argv: [process.execPath, BIN, ...args], env: project.env, cwd: project.root });

/** The installed hook, run as Claude Code runs it. */
function hook(project, conversation, payload) {
  const { hooks } = JSON.parse(readFileSync(join(project.env.HOME, ".claude/skills/cs-scientist/hooks/hooks.json")));
  return {
    argv: ["/bin/sh", "-c", hooks[payload.hook_event_name][0].hooks[0].command],
    env: { ...project.env, CLAUDE_CODE_SESSION_ID: conversation, CLAUDE_PID: String(process.pid) },
    cwd: project.root,
    input: JSON.stringify({ session_id: conversation, cwd: project.root, ...payload }),
  };
}

async function sessionOf(lines) {
  const session = await open({ settings: { max_calls: 10_000 } });
  await session.runTo("task01.evaluate");
  while (session.state().seq < lines) {
    await pause(session.place);
    await resume(session.place, MANUAL);
  }
  return session;
}

/** Puts the session back as it was and readies its evaluation, so that each timed submit is a real acceptance. */
async function evaluation(session) {
  const saved = `${session.root}.saved`;
  if (existsSync(saved)) {
    for (const folder of [session.root, sessionStateFile(session.place, "")]) rmSync(folder, { recursive: true });
    cpSync(saved, session.root, { recursive: true });
    // Left to the timed command, this would be part of its own sync.
    execFileSync("sync", ["-f", session.root]);
  } else {
    cpSync(session.root, saved, { recursive: true });
  }
  const action = await session.due();
  for (const [path, text] of Object.entries(learnAgent()(await session.prompt()).files)) session.write(path, text);
  return cli(session, "submit", action.id, "--instance", "evaluator");
}

const host = newProject();
run(cli(host, "install", "--claude"));
const command = { hook_event_name: "UserPromptExpansion", command_name: "cs-scientist:cs-scientist" };
run(hook(host, "bound", { ...command, command_args: "learn How do caches go stale?" }));
const toolCall = {
  hook_event_name: "PreToolUse",
  tool_name: "Read",
  tool_input: { file_path: join(host.root, "a.md") },
};
if (!run(hook(host, "bound", toolCall)).stdout.includes('"deny"')) throw new Error("The conversation was not bound.");

const [short, long] = [await sessionOf(0), await sessionOf(LONG_JOURNAL)];
const cases = {
  node: () => ({ argv: [process.execPath, "-e", ""], env: host.env }),
  unbound: () => hook(host, "other", toolCall),
  bound: () => hook(host, "bound", toolCall),
};
for (const [size, session] of Object.entries({ short, long })) {
  cases[`status ${size}`] = () => cli(session, "status");
  cases[`next ${size}`] = () => cli(session, "next");
  cases[`submit ${size}`] = () => evaluation(session);
}
const time = await medians(cases);

const commands = { status: 2, next: 2.5, submit: 2.5 };
const rows = [
  ["Tool-call hook, no binding", time.unbound / time.node, 0.2],
  ["Tool-call hook, bound", time.bound / time.node, 1.5],
];
for (const [name, target] of Object.entries(commands)) {
  rows.push(
    [`\`${name}\``, time[`${name} short`] / time.node, target],
    [`\`${name}\` at 10,000 journal lines, against a new session`, time[`${name} long`] / time[`${name} short`], 1.25],
    [`\`${name}\`, peak memory at 10,000 lines`, peakMemory(await cases[`${name} long`]()), 80, "MiB"],
  );
}
console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}; node -e "" takes ${time.node.toFixed(1)} ms\n`,
);
report(rows);
