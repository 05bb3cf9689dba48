// The mod: code that runs inside Claude Code, and so can start agents with no request by the conversation's model.
import { isRuntimeCommand } from "../../conversation/command-names.ts";
import { mayResume, parseTrigger } from "../../conversation/triggers/parse.ts";
import { PREFIX, unwrapPastes } from "../payload.ts";
import { endOf, runOf, setWaiting } from "./agents.ts";
import { handle } from "./conversation.ts";
import type { On } from "./engine.ts";
import { isBound } from "./link.ts";

/** The prompt, Remote Control, and `claude -p` or an app. Any other origin is a model's, a timer's or a plugin's. */
const PERSON = ["composer", "bridge", "sdk"];

export function register(on: On): void {
  on("command.run", async ($, e, next) => {
    const name = e.command.slice(PREFIX.length);
    if (!e.command.startsWith(PREFIX) || !isRuntimeCommand(name)) return next(e);
    const text = await handle($, await $.session.id(), { kind: "command", name, text: unwrapPastes(e.args) });
    return text ? { text, isTextDisplayOnly: true } : {};
  });

  on("prompt.submit", async ($, e, next) => {
    if (e.command || !PERSON.includes(e.origin.kind)) return next(e);
    const conversation = await $.session.id();
    const text = unwrapPastes(e.text);
    if (!(parseTrigger(text) || mayResume(text) || (await isBound($, conversation)))) return next(e);
    const rest = await handle($, conversation, { kind: "message", text });
    return rest === null ? next(e) : { drop: rest || "cs-scientist took it" };
  });

  on("classic.UserPromptSubmit", async (_, e, next) => next({ ...e, seen_by_mod: true }));

  on("tool.call", async (_, e, next) => {
    const run = await runOf(e.agentId);
    if (!run) return next(e);
    if (e.tool === "SubagentHandback") run.handedBack = e.message;
    const result = await next(e);
    await setWaiting(run, false);
    return result;
  });

  on("classic.PermissionRequest", async (_, e, next) => {
    await setWaiting(await runOf(e.agent_id), true);
    return next(e);
  });

  on("tool.run", async (_, e, next) => {
    await setWaiting(await runOf(e.agentId), false);
    return next(e);
  });

  on("classic.StopFailure", async (_, e, next) => {
    const run = await runOf(e.agent_id);
    if (run) run.failure = { error: e.error, words: e.last_assistant_message ?? "" };
    return next(e);
  });

  on("turn.complete", async (_, e, next) => {
    const run = await runOf(e.agentId);
    if (run && e.agentId) run.end(endOf(run, e.agentId, e.reason, e.answer));
    return next(e);
  });

  on("agent.report", async (_, e, next) =>
    (await runOf(e.agentId)) === undefined ? next(e) : { consumed: "The runtime has it." },
  );
}
