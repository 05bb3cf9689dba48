import { SESSIONS_FOLDER } from "../../protocol/paths.ts";
import { ROLES } from "../../protocol/roles.ts";
import { RUNTIME_COMMANDS } from "../conversation/command-names.ts";
import type { Config, Rule, SessionInfo } from "./api.ts";
import { matches, type ReadRule } from "./searches.ts";

/**
 * opencode runs !`cmd` and inlines @file wherever a command's arguments land in its template, and appends them to one
 * with no placeholder. A placeholder for an argument that nobody types keeps them out.
 */
export const NO_ARGUMENTS = "$999999999";

/** What opencode asks about by default, and an agent's own `allow` would let through. */
const SECRETS = { "*.env": "ask", "*.env.*": "ask", "*.env.example": "allow" };

/** Paths start at the git root, or with no git at the root of the file system. */
const SESSION_FILES = { [`${SESSIONS_FOLDER}/*`]: "allow", [`*/${SESSIONS_FOLDER}/*`]: "allow" };

/** The commands are stubs unless the plugin has loaded, so no session can start unguarded. */
export function configure(config: Config): void {
  config.command ??= {};
  for (const [name, description] of Object.entries(RUNTIME_COMMANDS)) {
    config.command[name] = { description, template: NO_ARGUMENTS };
  }
  for (const role of Object.keys(ROLES))
    keepUsersRules(config.agent?.[role]?.permission ?? {}, config.permission ?? {});
}

/**
 * An agent's permissions outrank the user's. That is right only for writes to a session's files and output, which the
 * guard confines: the project's files, the shell and the web stay the user's to allow.
 */
function keepUsersRules(own: Record<string, Rule>, users: Record<string, Rule>): void {
  for (const [name, rule] of Object.entries(own)) {
    if (name === "*" || rule === "deny" || typeof rule !== "string") continue;
    if (["websearch", "webfetch"].includes(name)) {
      // These take one word. With a table of patterns, opencode's terminal UI does not start.
      if (rule === "ask") own[name] = usersRules(name, users)["*"] ?? rule;
      continue;
    }
    if (["edit", "bash"].includes(name)) {
      if (rule === "ask") own[name] = { ...usersRules(name, users), ...(name === "edit" && SESSION_FILES) };
      continue;
    }
    const theirs = users[name] ?? (name === "read" ? undefined : users["*"]) ?? {};
    own[name] = typeof theirs === "string" ? theirs : { "*": rule, ...(name === "read" && SECRETS), ...theirs };
  }
}

/** What opencode would decide for an agent with no rules of its own: it allows by default, and the last match wins. */
function usersRules(name: string, users: Record<string, Rule>): Record<string, string> {
  let rules: Record<string, string> = { "*": "allow" };
  for (const [key, rule] of entriesOf(users)) {
    if (key !== name && key !== "*") continue;
    for (const [pattern, action] of entriesOf(rule)) {
      if (pattern === "*") rules = {};
      delete rules[pattern];
      rules[pattern] = action;
    }
  }
  return rules;
}

/** What decides an agent's reads: opencode's defaults, its own rules as `configure` left them, then its session's. */
export function readRules(own: Record<string, Rule> | undefined, session: SessionInfo | undefined): ReadRule[] {
  const sessions = (session?.permission ?? []).filter(({ permission }) => matches(permission, "read"));
  return [
    ...entriesOf(SECRETS),
    ...entriesOf(own?.read ?? {}),
    ...sessions.map(({ pattern, action }): ReadRule => [pattern, action]),
  ];
}

function entriesOf<Value>(rules: string | Record<string, Value>): [string, Value | string][] {
  return typeof rules === "string" ? [["*", rules]] : Object.entries(rules);
}
