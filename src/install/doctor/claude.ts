import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { HooksConfig } from "../../hosts/claude/hooks-config.ts";
import { hooksDisabledBy } from "../../hosts/claude/settings.ts";
import { withScratch } from "../../hosts/headless/scratch.ts";
import { run } from "../../hosts/run-program.ts";
import { parseJson } from "../../protocol/or-null.ts";
import { readJsonIfSound } from "../../store/files.ts";
import { type Check, type Outcome, problem, reinstall, type Subject, warning } from "./check.ts";
import { type Answer, checkGuard } from "./guard.ts";

const PLUGIN_ID = "cs-scientist@skills-dir";

export const CLAUDE_CHECKS: Check[] = [
  (subject) => checkGuard(subject, (conversation) => fireHook(subject, conversation)),
  checkLoaded,
];

/** Runs the very command that hooks.json gives Claude Code. */
async function fireHook({ ownDir }: Subject, conversation: string): Promise<Answer> {
  const path = join(ownDir, "hooks/hooks.json");
  const hook = readJsonIfSound<Partial<HooksConfig>>(path)?.hooks?.PreToolUse?.[0]?.hooks?.[0];
  if (typeof hook?.command !== "string") return { kind: "failed", reason: `${path} names no PreToolUse command.` };
  const input = JSON.stringify({
    hook_event_name: "PreToolUse",
    session_id: conversation,
    cwd: process.cwd(),
    tool_name: "Bash",
    tool_input: { command: "true" },
  });
  const options = { input, env: { CLAUDE_CODE_SESSION_ID: conversation, CLAUDE_PLUGIN_ROOT: ownDir } };
  const { stdout, failure } = await (hook.args
    ? run(hook.command, hook.args, options)
    : run("/bin/sh", ["-c", hook.command], options));
  if (failure) return { kind: "failed", reason: failure };
  const output = parseJson<{ hookSpecificOutput?: Record<string, string> }>(stdout)?.hookSpecificOutput;
  return output?.permissionDecision === "deny"
    ? { kind: "denied", reason: output.permissionDecisionReason ?? "" }
    : { kind: "passed" };
}

async function checkLoaded({ target, program, configDir, ownDir }: Subject): Promise<Outcome[]> {
  // `claude plugin list` reports a plugin as loaded even while this setting silences it.
  const path = hooksDisabledBy(process.cwd(), configDir);
  if (path)
    return [problem("hooks_disabled", `${path} turns off every hook.`, 'Remove "disableAllHooks" from that file.')];
  if (!program) return [];
  const { stdout, failure } = await run(program, ["plugin", "list", "--json"]);
  const plugins = parseJson<{ id: string; enabled: boolean; errors?: string[] }[]>(stdout);
  if (!Array.isArray(plugins)) {
    const message = `\`claude plugin list --json\` failed: ${failure ?? "it printed no list"}`;
    return [problem("host_broken", message, "Correct what it names, or update Claude Code.")];
  }
  const ours = plugins.find(({ id }) => id === PLUGIN_ID);
  if (ours && !ours.enabled) {
    return [problem("plugin_disabled", "The plugin is switched off.", `Run: claude plugin enable ${PLUGIN_ID}`)];
  }
  if (!ours || ours.errors?.length) {
    const message = `Claude Code did not load the plugin${ours ? `: ${ours.errors?.join("; ")}` : "."}`;
    return [problem("not_loaded", message, reinstall(target, true))];
  }
  // The check of files reports an install that is too old to have a mod.
  const hasMod = readJsonIfSound<Partial<HooksConfig>>(join(ownDir, "hooks/hooks.json"))?.modules !== undefined;
  return ["Claude Code loads the plugin without errors.", ...(hasMod ? [await checkMod(program)] : [])];
}

/** Only a conversation loads mods, and only its debug log says why one was left out. `/cost` calls no model. */
async function checkMod(program: string): Promise<Outcome> {
  const { lines, failure } = await withScratch(async (file) => {
    const log = file("debug.log", "");
    const quietly = ["--no-session-persistence", "--strict-mcp-config", "--setting-sources", "user"];
    const { failure } = await run(program, ["--print", "/cost", "--debug-file", log, ...quietly]);
    return { lines: readFileSync(log, "utf8").split("\n"), failure };
  });
  const ours = lines.filter((line) => line.includes(PLUGIN_ID) && line.includes("hooks module"));
  const refusal = ours.find((line) => /not load|left out|refused|failed/.test(line))?.replace(/^\S+ \[\w+\] /, "");
  if (!refusal && ours.some((line) => line.includes(`${PLUGIN_ID} loaded`))) {
    return "Claude Code loads the mod, so agents run in the conversation.";
  }
  if (refusal?.includes("allowManagedHooksOnly")) {
    const fix = "Ask whoever manages Claude Code to allow the plugin. Until then, use `cs-scientist run`.";
    return problem("hooks_disabled", `No session can start in a conversation. Claude Code says: ${refusal}`, fix);
  }
  const why = refusal ? `Claude Code says: ${refusal}` : (failure ?? "Claude Code did not try to load it.");
  const fix = refusal?.includes("sec-default")
    ? "Your organisation's settings forbid it (allowManagedModsOnly). Ask whoever manages Claude Code."
    : "Run `claude update`, and then `cs-scientist install --claude`.";
  const fallback = "agents will run as in a headless run, with no permission prompts";
  return warning("mod_not_loaded", `The mod does not load, so the fallback is used: ${fallback}. ${why}`, fix);
}
