// The mod: code that runs inside Claude Code, and so can start agents with no request by the conversation's model.
// It has no `classic.*` hook, since those are skipped wherever an organisation manages Claude Code.
import { isRuntimeCommand } from "../../conversation/command-names.ts";
import { isWithheld, mayResume, parseTrigger } from "../../conversation/triggers/parse.ts";
import { PASS, show } from "../../conversation/vocabulary.ts";
import { outputOf } from "../output.ts";
import { PREFIX, unwrapPastes } from "../payload.ts";
import { endOf, isAboutOurAgents, noteWaiting, runOf, watchTool } from "./agents.ts";
import { clearUpAfterReload, handle, leave } from "./conversation.ts";
import type { On } from "./engine.ts";
import { isBound } from "./link.ts";
import { draw } from "./screen.ts";

/** The prompt, Remote Control, and `claude -p` or an app. Any other origin is a model's, a timer's or a plugin's. */
const PERSON = ["composer", "bridge", "sdk"];

const FITS_A_VARIABLE = 30_000;
const TAKEN = { drop: "cs-scientist has read it." };

export function register(on: On): void {
  // The terminal puts a dropped message back in the input box, where it would run into the next one.
  let isPutBack = false;
  on("prompt.change", async ($, e, next) => {
    if (isPutBack && e.text !== "" && e.origin.kind === "engine") {
      isPutBack = false;
      await $.prompt.fill({ text: "" });
    }
    return next(e);
  });

  on("command.run", async ($, e, next) => {
    const name = e.command.slice(PREFIX.length);
    if (!e.command.startsWith(PREFIX) || !isRuntimeCommand(name)) return next(e);
    // Only the person steers a session.
    if (!PERSON.includes(e.origin.kind)) return { text: `Only you can run /${name}, by typing it.` };
    const text = await handle($, { kind: "command", name, text: unwrapPastes(e.args) }, next.signal);
    return text ? { text, isTextDisplayOnly: true } : {};
  });

  on("prompt.submit", async ($, e, next) => {
    if (e.origin.kind === "task-notification" && isAboutOurAgents(e.text)) return TAKEN;
    const text = unwrapPastes(e.text);
    if (!(parseTrigger(text) || mayResume(text) || (await isBound($, await $.session.id())))) return next(e);
    const rest =
      !e.command && PERSON.includes(e.origin.kind) ? await handle($, { kind: "message", text }, next.signal) : null;
    if (rest === "") {
      isPutBack = true;
      return TAKEN;
    }
    // With no terminal, the reason for a drop is printed as one line. That of the ordinary hook's block keeps its lines.
    if (rest && (isWithheld(parseTrigger(text)) || rest.length > FITS_A_VARIABLE))
      return { drop: rest.replaceAll("\n", " ") };
    // That hook comes next, and must not act on the text itself: it cannot tell who wrote it.
    await $.env.set("CS_SCIENTIST_HOOK_OUTPUT", JSON.stringify(outputOf("UserPromptSubmit", rest ? show(rest) : PASS)));
    return next(e).finally(() => $.env.set("CS_SCIENTIST_HOOK_OUTPUT", undefined));
  });

  on("ui.render", { plugin: "cs-scientist", component: "text" }, async ($, e) => {
    const { Box, Text } = $.ui.resolve(e);
    const { text } = e.props;
    const isEcho = text.startsWith("❯");
    const marginTop = isEcho || text.includes("\n") ? 1 : 0;
    return Box({ marginTop, paddingLeft: isEcho ? 0 : 2, children: Text({ children: text }) });
  });

  on("session.start", async ($, e, next) => {
    clearUpAfterReload($);
    return next(e);
  });

  on("session.end", async ($, e, next) => {
    leave($, e.sessionId);
    return next(e);
  });

  on("tool.call", async (_, e, next) => {
    const run = await runOf(e.agentId);
    return run ? watchTool(run, e, () => next(e)) : next(e);
  });

  on("session.state", async (_, e, next) => {
    noteWaiting(e.waitingFor === "permission prompt");
    return next(e);
  });

  on("turn.complete", async ($, e, next) => {
    const run = await runOf(e.agentId);
    if (run) run.end(await endOf($, run, e));
    return next(e);
  });

  // Otherwise the end of each agent would wake the conversation's model.
  on("agent.report", async ($, e, next) => {
    if ((await runOf(e.agentId)) === undefined) return next(e);
    // Auto mode's review of the agent would have warned that model.
    const { review, warning } = await next(e);
    if (review === "flagged" && warning) await draw($, warning);
    return { consumed: "The runtime has it." };
  });
}
