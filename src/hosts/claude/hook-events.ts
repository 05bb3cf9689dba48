// Every hook but the guard of tool calls, and the mod's requests.
import { decide } from "../conversation/decide.ts";
import { type Host, PASS } from "../conversation/vocabulary.ts";
import { eventOf } from "./events.ts";
import { awaitNews, decideAndServe, mayConcernUs, newsIn, wasInUse } from "./fallback.ts";
import { answerMod } from "./mod-requests.ts";
import { outputOf } from "./output.ts";
import type { Payload } from "./payload.ts";
import { commandLineFor, isSandboxed } from "./sandbox.ts";
import { isScheduled } from "./scheduled.ts";

export async function answerEvent(host: Host, payload: Payload): Promise<unknown> {
  const { hook_event_name: name, prompt } = payload;
  const fromMod = name === "UserPromptSubmit" && process.env.CS_SCIENTIST_HOOK_OUTPUT;
  if (fromMod) return process.argv[3] === "wait" ? {} : JSON.parse(fromMod);
  let event = eventOf(payload);
  if (event?.kind === "skill" || event?.kind === "closed") return outputOf(name, await decide(host, event));
  host.sandboxed = isSandboxed(host.cwd, commandLineFor(host.pid));
  if (payload.mod_request) return answerMod(host, payload.mod_request);

  if (event?.kind === "restarted") {
    // The mod may not have loaded yet.
    return outputOf(name, await decide({ ...host, headlessAgents: wasInUse(host) }, event));
  }
  host.headlessAgents = true;
  // The loop inherits this.
  process.env.CS_SCIENTIST_FALLBACK_PID = process.env.CLAUDE_PID ?? "";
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
