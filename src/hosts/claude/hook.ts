// The program behind every Claude Code hook and every request of the mod: `node hook.cjs STATE_DIR`, with JSON on stdin.
import { readFileSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { userStateDir } from "../../store/user-state.ts";
import { decide } from "../conversation/decide.ts";
import { type Host, PASS } from "../conversation/vocabulary.ts";
import { eventOf } from "./events.ts";
import { launcherOf } from "./launcher.ts";
import { outputOf } from "./output.ts";
import type { Payload } from "./payload.ts";

const FITS_ANY_PIPE = 512;

async function main(): Promise<void> {
  const output = JSON.stringify(await answer(JSON.parse(readFileSync(0, "utf8"))));
  if (output === "{}") return;
  // Setting up process.stdout costs milliseconds on every tool call, and only output that can fill the pipe needs it.
  if (Buffer.byteLength(output) <= FITS_ANY_PIPE) writeSync(1, output);
  else process.stdout.write(output);
}

async function answer(payload: Payload): Promise<unknown> {
  const host: Host = {
    name: "claude",
    conversation: payload.session_id,
    cwd: payload.cwd ?? process.cwd(),
    stateDir: process.argv[2] ?? userStateDir(),
    launcher: launcherOf(dirname(import.meta.dirname), payload.tool_name, process.platform),
    pid: Number(process.env.CLAUDE_PID) || undefined,
    planMode: payload.permission_mode === "plan",
  };
  const { hook_event_name: name, prompt } = payload;
  const fromMod = name === "UserPromptSubmit" && process.env.CS_SCIENTIST_HOOK_OUTPUT;
  if (fromMod) return process.argv[3] === "wait" ? {} : JSON.parse(fromMod);
  let event = eventOf(payload);
  if (event?.kind === "tool" || event?.kind === "skill" || event?.kind === "closed") {
    return outputOf(name, await decide(host, event));
  }
  const { commandLineFor, isSandboxed } = await import("./sandbox.ts");
  host.sandboxed = isSandboxed(host.cwd, commandLineFor(host.pid));
  if (payload.mod_request) return (await import("./mod-requests.ts")).answerMod(host, payload.mod_request);

  const { awaitNews, decideAndServe, mayConcernUs, newsIn, wasInUse } = await import("./fallback.ts");
  if (event?.kind === "restarted") {
    // The mod may not have loaded yet.
    return outputOf(name, await decide({ ...host, headlessAgents: wasInUse(host) }, event));
  }
  host.headlessAgents = true;
  // The loop inherits this.
  process.env.CS_SCIENTIST_FALLBACK_PID = process.env.CLAUDE_PID ?? "";
  const { isScheduled } = await import("./scheduled.ts");
  if (event?.kind === "message" && mayConcernUs(host, event.text) && (await isScheduled(payload)))
    event = eventOf({ ...payload, source: "schedule_wakeup" });
  const onScreen = !process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk");
  if (process.argv[3] === "wait") {
    const news = onScreen && (await awaitNews(host, event, prompt));
    if (news) {
      console.error(news);
      process.exitCode = 2;
    }
    return {};
  }
  if (event) return outputOf(name, await decideAndServe(host, event, onScreen), onScreen);
  return outputOf(name, newsIn(host, prompt) ?? PASS);
}

void main();
