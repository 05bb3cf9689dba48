import { ROLES } from "../../protocol/roles.ts";
import type { Config, Rule } from "./api.ts";

export const COMMANDS = {
  "cs-scientist": "Start, pause or resume a cs-scientist session",
  "session-status": "Show where a cs-scientist session stands",
};

/**
 * opencode runs !`cmd` and inlines @file wherever a command's arguments land in its template, and appends them to one
 * with no placeholder. A placeholder for an argument that nobody types keeps them out.
 */
const NO_ARGUMENTS = "$999999999";

/** What opencode asks about by default, and an agent's own `allow` would let through. */
const SECRETS = { "*.env": "ask", "*.env.*": "ask" };

/** The commands exist only if the plugin has loaded, so no session can start unguarded. */
export function configure(config: Config): void {
  config.command ??= {};
  for (const [name, description] of Object.entries(COMMANDS)) {
    config.command[name] = { description, template: NO_ARGUMENTS };
  }
  for (const role of Object.keys(ROLES))
    keepUsersRules(config.agent?.[role]?.permission ?? {}, config.permission ?? {});
}

/** An agent's permissions outrank the user's. That is right only for writes, which the relay rules confine. */
function keepUsersRules(own: Record<string, Rule>, users: Record<string, Rule>): void {
  for (const [name, rule] of Object.entries(own)) {
    if (name === "*" || name === "edit" || rule === "deny" || typeof rule !== "string") continue;
    const theirs = users[name] ?? (name === "read" ? undefined : users["*"]) ?? {};
    own[name] = typeof theirs === "string" ? theirs : { "*": rule, ...(name === "read" && SECRETS), ...theirs };
  }
}
