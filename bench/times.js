// What a hook and each command of the cycle cost, as multiples of `node -e ""` in the same run.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bind } from "../src/hosts/conversation/binding.ts";
import { driverOf } from "../src/hosts/conversation/session.ts";
import { MENU_MODES } from "../src/loader/catalog.ts";
import { resume } from "../src/runtime/index.ts";
import { userStateDir } from "../src/store/user-state.ts";
import { newProject, open } from "../test/support/project.js";
import { cli, keep, NO_CAP, openDemo } from "./demo-session.js";
import { grow } from "./grow.js";
import { median, medians, peakMemory, run } from "./measure.js";

/** In journal lines, given those of the finished demo. */
export const SIZES = { usual: () => 0, "ten times": (usual) => 10 * usual, "10,000 lines": () => 10_000 };
export const COMMANDS = ["status", "next", "submit"];

const node = { argv: [process.execPath, "-e", ""], env: {} };

/** `ratio` and `memory` are by case: `unbound`, `bound SIZE` and `COMMAND MODE SIZE`. */
export async function times() {
  const cases = {};
  const surveys = {};
  for (const mode of MENU_MODES) {
    surveys[mode] = await survey(mode);
    Object.assign(cases, await commandCases(mode, surveys[mode]));
  }
  Object.assign(cases, await hookCases(surveys.learn.demo));
  const memory = {};
  for (const [name, prepare] of Object.entries(cases)) memory[name] = peakMemory(await prepare());
  // Several, spread over the round, since every figure is divided by them.
  const spread = Object.entries(cases).flatMap((each, at) =>
    at % 9 === 0 ? [[`node ${at}`, () => node], each] : [each],
  );
  const time = await medians(Object.fromEntries(spread));
  const nodeMs = median(Object.keys(time).flatMap((name) => (name.startsWith("node ") ? time[name] : [])));
  const ratio = Object.fromEntries(Object.keys(cases).map((name) => [name, time[name] / nodeMs]));
  return { nodeMs, ratio, memory, surveys };
}

/** Times every `submit` of a demo, the better of two tries, to find the slowest. */
async function survey(mode) {
  const demo = await openDemo(mode);
  const [steps, bare] = [[], []];
  for (let work = await demo.work(); work; work = await demo.work()) {
    bare.push(Math.min(run(node).ms, run(node).ms));
    const restore = keep(demo.place, work.action.id);
    const first = run(work.submit).ms;
    restore();
    steps.push({ ...work.action, ms: Math.min(first, run(work.submit).ms) });
  }
  const typical = median(steps.map(({ ms }) => ms)) / median(bare);
  return { demo, typical, count: steps.length, slowest: steps.toSorted((a, b) => b.ms - a.ms)[0] };
}

async function commandCases(mode, { demo, slowest }) {
  const session = await openDemo(mode);
  let work = await session.work();
  for (; work.action.id !== slowest.id; work = await session.work()) await work.accept();
  const cases = {};
  for (const [size, lines] of Object.entries(SIZES)) {
    await grow(session.place, demo, lines(demo.state().seq));
    const restore = keep(session.place, size);
    // The three run in this order, and only the last changes anything.
    cases[`status ${mode} ${size}`] = () => {
      restore();
      return cli(session, "status");
    };
    cases[`next ${mode} ${size}`] = () => cli(session, "next");
    cases[`submit ${mode} ${size}`] = () => work.submit;
  }
  return cases;
}

async function hookCases(demo) {
  const bare = newProject();
  run(cli(bare, "install", "--claude"));
  const read = ({ root }) => ({
    hook_event_name: "PreToolUse",
    tool_name: "Read",
    tool_input: { file_path: join(root, "a.md") },
  });
  const cases = { unbound: () => hook(bare, "other", read(bare)) };
  for (const [at, [size, lines]] of Object.entries(SIZES).entries()) {
    const project = newProject({ ".cs-scientist/config.json": JSON.stringify(NO_CAP) });
    const { place } = await open({ project });
    const host = { name: "claude", conversation: `bound-${at}`, stateDir: userStateDir(), pid: process.pid };
    await resume(place, driverOf(host));
    bind(host, { stage: "session", place });
    await grow(place, demo, lines(demo.state().seq));
    const call = hook(project, `bound-${at}`, read(project));
    if (!/"deny".*session is running here/.test(run(call).stdout)) throw new Error("The conversation was not bound.");
    cases[`bound ${size}`] = () => call;
  }
  return cases;
}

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
