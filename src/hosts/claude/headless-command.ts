import { isToolless } from "../../protocol/roles.ts";
import { capabilitiesOf, mayUseWeb } from "../access.ts";
import { type AgentCall, HostUnusable } from "../headless/agent.ts";
import { GUARD, type Leave, leaveOf } from "../headless/guard.ts";
import type { ScratchFile } from "../headless/scratch.ts";
import { spellings } from "../paths.ts";
import { commandLineOf, limitsOf } from "./flags.ts";
import { hooksDisabledBy } from "./settings.ts";
import { toolsFor } from "./tools.ts";

/** What a Claude Code conversation tells its commands about itself. With these, an agent would pass for part of it. */
const PARENT_IDENTITY =
  /^(CLAUDECODE|AI_AGENT|CLAUDE_(PID|EFFORT|PROJECT_DIR|ENV_FILE|PLUGIN_(ROOT|DATA))|CLAUDE_CODE_(SESSION_(ID|ATTENDED)|CHILD_\w+|MESSAGING_\w+|ENTRYPOINT|EXECPATH|SSE_PORT))$/;

/**
 * Allow rules only add to the user's own, which may allow every edit and command. This hook takes the rest away. It
 * allows an approved command itself, since no rule matches a whole line and nothing else.
 */
const HOOK = `
const fs = require("node:fs");
const path = require("node:path");
${GUARD}
const leave = JSON.parse(process.env.CS_SCIENTIST_LEAVE);
const { cwd, tool_name, tool_input } = JSON.parse(fs.readFileSync(0, "utf8"));
const shell = tool_name === "Bash" || tool_name === "PowerShell";
const file = path.resolve(cwd, tool_input.file_path ?? tool_input.path ?? ".");
function judgeRead() {
  const secret = /\\.env(?!\\.example$)(\\..*)?$/.test(path.basename(realPath(file)));
  if (secret && fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return { refusal: "You may not read " + file };
  return tool_name === "Grep" ? { input: { ...tool_input, glob: (tool_input.glob ?? "") + " !*.env !*.env.*" } } : {};
}
const { refusal, input } = shell
  ? judgeCommand(leave, tool_input.command)
  : ["Read", "Grep"].includes(tool_name) ? judgeRead() : { refusal: refuseWrite(leave, file) };
if (refusal) {
  console.error(refusal);
  process.exitCode = 2;
} else if (shell || input) {
  const permissionDecision = shell ? "allow" : undefined;
  const hookSpecificOutput = { hookEventName: "PreToolUse", permissionDecision, updatedInput: input };
  console.log(JSON.stringify({ hookSpecificOutput }));
}`;

/** The files that opencode bars, as gitignore patterns. A folder called .env is a Python environment. */
const SECRET_FILES = ["*.env", "*.env.*", "!*.env.example", "!*.env/"];

/** The arguments and environment of one call. */
export function commandFor(
  call: AgentCall,
  instance: string,
  file: ScratchFile,
): { args: string[]; env: NodeJS.ProcessEnv } {
  const { role, resume } = call.action;
  const leave = leaveOf(call);
  if (leave.project !== null || leave.commands.length > 0 || leave.snapshot || leave.probe) needHooks(call.place.root);
  const args = [
    ...["--print", "--output-format", "stream-json", "--verbose", "--permission-mode", "dontAsk"],
    ...limitsOfTheConversation(),
    ...["--strict-mcp-config", "--disable-slash-commands"],
    ...["--tools", toolsFor(capabilitiesOf(call.action)).join(",")],
    ...["--system-prompt-file", file("role.md", call.rolePrompt)],
    `${resume ? "--resume" : "--session-id"}=${instance}`,
    ...(call.model ? [`--model=${call.model}`] : []),
    ...(isToolless(role)
      ? ["--safe-mode"]
      : ["--settings", file("settings.json", JSON.stringify(settings(call, leave, file)))]),
  ];
  const env = {
    // With these few, Claude Code gives up within RETRY_PATIENCE_MS by itself. Only then does it say what the API said.
    CLAUDE_CODE_MAX_RETRIES: "7",
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !PARENT_IDENTITY.test(name))),
    // Otherwise an @path in an artifact or in a person's words would pull that file into the prompt.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
    // A command was approved for the project's root, wherever the one before it went.
    CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1",
    CS_SCIENTIST_LEAVE: JSON.stringify(leave),
  };
  return { args, env };
}

/** On the fallback, the hook names the Claude Code whose conversation the agents work for. */
function limitsOfTheConversation(): string[] {
  const pid = Number(process.env.CS_SCIENTIST_FALLBACK_PID);
  if (!pid) return [];
  const { args, lost } = limitsOf(commandLineOf(pid));
  if (lost.length === 0) return args;
  throw new HostUnusable({
    reason: `Claude Code was started with ${lost.join(" and ")}, whose limits would not bind the agents while the mod does not load`,
    advice:
      "Put those limits in a settings file, such as .claude/settings.local.json, and start Claude Code without that.",
  });
}

function needHooks(root: string): void {
  const path = hooksDisabledBy(root);
  if (path === null) return;
  throw new HostUnusable({
    reason: "Claude Code's hooks are off, and a worker that edits the project or runs commands is confined by one",
    advice: `Remove "disableAllHooks" from ${path}, or use --host opencode.`,
  });
}

/** Rules go in a settings file because --allowedTools splits paths at commas and brackets. */
function settings(
  { action, readable }: AgentCall,
  { files, project, commands, probe }: Leave,
  file: ScratchFile,
): object {
  const guard = { type: "command", command: process.execPath, args: [file("guard.cjs", HOOK)], onFailure: "block" };
  const allow = [
    ...files.map((path) => rule("Edit", path)),
    ...(project === null ? [] : spellings(project).map((root) => rule("Edit", root, "/**"))),
    ...readable.flatMap(spellings).map((path) => rule("Read", path)),
    ...(mayUseWeb(action) ? toolsFor(["web"]) : []),
  ];
  // A rule against reading binds commands too, and a project's tests may need its .env. There the hook bars it.
  const [deny, reads] = commands.length > 0 || probe ? [[], ["Read", "Grep"]] : [SECRET_FILES, []];
  const matcher = [...toolsFor(["write", "edit", "shell"]), ...reads].join("|");
  return {
    permissions: { allow, deny: deny.map((pattern) => `Read(${pattern})`) },
    hooks: { PreToolUse: [{ matcher, hooks: [guard] }] },
    // The installed plugin is for conversations.
    enabledPlugins: { "cs-scientist@skills-dir": false },
  };
}

/** Escaped twice: as a gitignore pattern, then as a rule. The host has no escape for `?`, which matches itself anyway. */
function rule(tool: string, path: string, glob = ""): string {
  const posix =
    process.platform === "win32"
      ? path.replaceAll("\\", "/").replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`)
      : path;
  return `${tool}(/${posix.replace(/[\\*[\]]/g, "\\$&").replace(/[\\()]/g, "\\$&")}${glob})`;
}
