import { type Capability, isToolless, ROLES } from "../../protocol/roles.ts";
import type { AgentCall } from "../headless/agent.ts";
import type { ScratchFile } from "../headless/scratch.ts";
import { spellings } from "../headless/spellings.ts";

const TOOLS: Record<Capability, string[]> = { read: ["Read", "Glob", "Grep"], write: ["Write", "Edit"] };

/** What a Claude Code conversation tells its commands about itself. With these, an agent would pass for part of it. */
const PARENT_IDENTITY =
  /^(CLAUDECODE|AI_AGENT|CLAUDE_(PID|EFFORT|PROJECT_DIR|ENV_FILE|PLUGIN_(ROOT|DATA))|CLAUDE_CODE_(SESSION_(ID|ATTENDED)|CHILD_\w+|MESSAGING_\w+|ENTRYPOINT|EXECPATH|SSE_PORT))$/;

/**
 * Allow rules only add to the user's own, which may allow every edit. This hook takes the rest away, and allows nothing.
 * It is given inline so that it needs no install.
 */
const WRITE_GUARD = `
const files = JSON.parse(process.env.CS_SCIENTIST_WRITABLE);
const { cwd, tool_input } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const path = require("node:path").resolve(cwd, tool_input.file_path).normalize();
if (!files.some((file) => file.normalize() === path)) {
  console.error(path + " is not one of this action's files. Write only: " + files.join(", "));
  process.exitCode = 2;
}`;

/** The arguments and environment of one call. */
export function commandFor(
  call: AgentCall,
  instance: string,
  file: ScratchFile,
): { args: string[]; env: NodeJS.ProcessEnv } {
  const { role, resume } = call.action;
  const capabilities: readonly Capability[] = ROLES[role];
  const writable = call.writable.flatMap(spellings);
  const args = [
    ...["--print", "--output-format", "stream-json", "--verbose", "--permission-mode", "dontAsk"],
    ...["--strict-mcp-config", "--disable-slash-commands"],
    ...["--tools", capabilities.flatMap((capability) => TOOLS[capability]).join(",")],
    ...["--system-prompt-file", file("role.md", call.rolePrompt)],
    `${resume ? "--resume" : "--session-id"}=${instance}`,
    ...(call.model ? [`--model=${call.model}`] : []),
    ...(isToolless(role)
      ? ["--safe-mode"]
      : ["--settings", file("settings.json", JSON.stringify(settings(writable, call.readable.flatMap(spellings))))]),
  ];
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !PARENT_IDENTITY.test(name))),
    // Otherwise an @path in an artifact or in a person's words would pull that file into the prompt.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
    CS_SCIENTIST_WRITABLE: JSON.stringify(writable),
  };
  return { args, env };
}

/** Rules go in a settings file because --allowedTools splits paths at commas and brackets. */
function settings(writable: string[], readable: string[]): object {
  const guard = { type: "command", command: process.execPath, args: ["-e", WRITE_GUARD], onFailure: "block" };
  return {
    permissions: {
      allow: [...writable.map((path) => rule("Edit", path)), ...readable.map((path) => rule("Read", path))],
    },
    hooks: { PreToolUse: [{ matcher: TOOLS.write.join("|"), hooks: [guard] }] },
  };
}

/** Escaped twice: as a gitignore pattern, then as a rule. The host has no escape for `?`, which matches itself anyway. */
function rule(tool: string, path: string): string {
  const posix =
    process.platform === "win32"
      ? path.replaceAll("\\", "/").replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`)
      : path;
  return `${tool}(/${posix.replace(/[\\*[\]]/g, "\\$&").replace(/[\\()]/g, "\\$&")})`;
}
