import { ROLES, type Role } from "../../protocol/roles.ts";
import { asText } from "../../protocol/text.ts";
import { isRuntimeCommand } from "../conversation/command-names.ts";
import type { EventOf, ToolCall } from "../conversation/vocabulary.ts";
import type { Args, Part } from "./api.ts";

/** opencode ends a line only at LF. `.` would also stop at CR or U+2028, and miss the rest of the path. */
const PATCHED_FILE = /^[^\S\n]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):([^\n]*)/gm;

/** Takes a tool as either version names it. `file` is a file tool's path, and `locate` makes a path absolute. */
export function callOf(tool: string, args: Args, file: unknown, locate: (path: string) => string): ToolCall {
  switch (tool) {
    case "bash":
    case "shell":
      return { kind: "shell", command: asText(args.command) };
    case "read":
      return { kind: "read", paths: [locate(asText(file))] };
    case "write":
    case "edit":
      return { kind: "write", paths: [locate(asText(file))] };
    case "apply_patch":
    case "patch": {
      const files = [...asText(args.patchText).matchAll(PATCHED_FILE)];
      return { kind: "write", paths: files.map(([, path = ""]) => locate(path.trim())) };
    }
    case "websearch":
    case "webfetch":
      return { kind: "web" };
    case "task":
      return args.task_id
        ? { kind: "resume", instance: asText(args.task_id) }
        : { kind: "dispatch", role: roleOf(args.subagent_type) };
    // In version 2, the runtime's own agents never come by a tool.
    case "subagent":
      return { kind: "dispatch", role: null };
    case "question":
      return { kind: "ask" };
    // opencode's stand-in for a call that it could not parse, which only reports the mistake.
    case "invalid":
      return { kind: "inert" };
    default:
      return { kind: "other" };
  }
}

/** What the person typed, less what opencode or a plugin added, such as the content of an `@file`. */
export function typedText(parts: Part[]): string {
  return parts
    .filter((part) => part.type === "text" && !part.synthetic && !part.ignored)
    .map((part) => part.text)
    .join("\n");
}

/** A command that arrives as a message, as from `opencode run` without --command, must not reach the model. */
export function eventOfText(text: string): EventOf<"command" | "message"> {
  const [, name, words = ""] = /^\s*\/(\S+)\s*(.*)$/s.exec(text) ?? [];
  return isRuntimeCommand(name) ? { kind: "command", name, text: words } : { kind: "message", text };
}

export function roleOf(name: unknown): Role | null {
  return Object.hasOwn(ROLES, asText(name)) ? (name as Role) : null;
}
