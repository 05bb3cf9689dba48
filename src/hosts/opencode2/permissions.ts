import { SESSIONS_FOLDER } from "../../protocol/paths.ts";
import { matches } from "../opencode/searches.ts";
import type { Rule } from "./api.ts";

/** Paths start where opencode was opened, which may be below the project's root. */
const SESSION_FILES: Rule[] = [`${SESSIONS_FOLDER}/*`, `*/${SESSIONS_FOLDER}/*`].map((resource) => ({
  action: "edit",
  resource,
  effect: "allow",
}));

/**
 * opencode gives an agent its defaults, then the user's rules, then those of its file, which begin by denying everything.
 * To outrank the user is right only for writes to a session's files and output, which the guard confines. For whatever
 * else the file grants, these rules, which come last, say again what the user's said.
 */
export function usersRules(agents: Rule[], conversations: Rule[]): Rule[] {
  const start = agents.findLastIndex(
    ({ action, resource, effect }) => action === "*" && resource === "*" && effect === "deny",
  );
  if (start < 0) return conversations;
  const users = [...agents.slice(0, start), ...conversations];
  const own = agents.slice(start + 1);
  return own.flatMap((rule) => {
    const { action, resource, effect } = rule;
    const isGrant = resource === "*" && effect !== "deny" && !(action === "edit" && effect === "allow");
    if (!isGrant) return [rule];
    const theirs = users.filter((user) => matches(user.action, action)).map((user) => ({ ...user, action }));
    return action === "edit" ? [...theirs, ...SESSION_FILES] : theirs;
  });
}
