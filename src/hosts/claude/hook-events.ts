// Every hook but the guard of tool calls, and the mod's requests.
import { decide } from "../conversation/decide.ts";
import { takeOrders } from "../conversation/link.ts";
import { postReport } from "../conversation/mailbox.ts";
import { type Host, PASS } from "../conversation/vocabulary.ts";
import { eventOf } from "./events.ts";
import { awaitNews, decideAndServe, mayConcernUs, newsIn, noteMod, wasInUse } from "./fallback.ts";
import { outputOf } from "./output.ts";
import type { ModRequest, Payload } from "./payload.ts";
import { commandLineFor, isSandboxed } from "./sandbox.ts";
import { isScheduled } from "./scheduled.ts";

/** Well within the time that a mod may give a process. */
const WAIT_MS = 60_000;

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

async function answerMod(host: Host, request: ModRequest): Promise<unknown> {
  if (request.kind === "take") return takeOrders(host, WAIT_MS);
  if (request.kind === "decide") {
    noteMod(host);
    return decide(host, request.event);
  }
  postReport(host, request.id, request.report);
  return null;
}
