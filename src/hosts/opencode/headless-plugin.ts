import { GUARD, type Leave } from "../headless/guard.ts";

export const AGENT = "cs-scientist-headless";

/** What the plugin reads from the file that CS_SCIENTIST_CALL names. Paths are absolute, in every spelling. */
export interface PluginCall {
  rolePrompt: string;
  handoff: string;
  resume: string | null;
  /** opencode 1's names for what the role may do. None makes the agent clean. */
  permissions: string[];
  roots: string[];
  readable: string[];
  leave: Leave;
}

/**
 * What the plugins for both versions begin with. `judgeTool` throws its refusal, and may change `args`. It takes a tool's
 * name as either version has it, and `locate` makes a path absolute as that version would. It expects `PATH`, the name
 * of the file tools' argument.
 */
export const PLUGIN_GUARD = String.raw`
import fs from "node:fs";
import path, { isAbsolute, relative, resolve, sep } from "node:path";
${GUARD}
const call = JSON.parse(fs.readFileSync(process.env.CS_SCIENTIST_CALL, "utf8"));
const clean = call.permissions.length === 0;
const among = (files, path) => files.some((file) => file.normalize() === path.normalize());
const inProject = (path) =>
  call.roots.map((root) => relative(root, path)).some((way) => !isAbsolute(way) && way.split(sep)[0] !== "..");

function written(tool, args) {
  if (tool === "write" || tool === "edit") return [args[PATH]];
  if (tool !== "apply_patch" && tool !== "patch") return [];
  const headers = args.patchText.matchAll(/(?:^|\n)\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to):([^\n]*)/g);
  return [...headers].map(([, path]) => path.trim());
}

function judgeTool(tool, args, locate) {
  const refusals = written(tool, args).map((name) => refuseWrite(call.leave, locate(name)));
  if (tool === "bash" || tool === "shell") {
    const atRoot = among(call.roots, locate(args.workdir ?? "."));
    const { refusal, input } = judgeCommand(call.leave, args.command);
    refusals.push(refusal, atRoot ? null : "Commands run in the project's root only.");
    Object.assign(args, input);
  }
  if (refusals.some(Boolean)) throw new Error(refusals.find(Boolean));
  if (!["read", "glob", "grep"].includes(tool)) return;
  const path = locate(args[tool === "read" ? PATH : "path"] ?? ".");
  // Given a file, grep searches the folder around it.
  if (inProject(path) || (tool === "read" && among([...call.readable, ...call.leave.files], path))) return;
  throw new Error(path + " is outside the project. There, you can only read the files that your task names.");
}

// A search lists each file's path, then its lines, and the rules that bar reading .env files do not hold for it.
const withoutSecrets = (found) =>
  found.replace(/^(\S.*\.env(?!\.example:$)(?:\.[^\\/\n]*)?):\n(?:\n* {2}Line \d+: [^\n]*\n?)+/gm, "$1: you may not read this file.\n");
`;

/**
 * A plugin for one call, given as source so that it needs no install. It defines the agent, so the agent never runs
 * without its guards. Settings alone would not do: their patterns cannot escape `*` or `?`, miss the target of a patch's
 * move, and override the user's deny rules; and the switches that clean a prompt also hide providers and login plugins.
 */
export const PLUGIN = String.raw`${PLUGIN_GUARD}
const PATH = "filePath";
const tell = (event) => fs.writeSync(1, JSON.stringify(event) + "\n");
const entries = (rules) => Object.entries(typeof rules === "string" ? { "*": rules } : (rules ?? {}));

// The user's rules stay, less their prompts: starting the run answers a blanket one, and any about what the
// action may edit or run.
function rulesFor(permission, usersOwn) {
  const secrets = permission === "read" ? { "*.env": "deny", "*.env.*": "deny", "*.env.example": "allow" } : {};
  const rules = { "*": "allow", ...secrets };
  const theirs = entries(usersOwn).filter(([name]) => name === permission || name === "*");
  for (const [pattern, action] of theirs.flatMap(([, value]) => entries(value))) {
    // The last match wins, so a blanket rule keeps its place at the start and any other moves to the end.
    if (pattern !== "*") delete rules[pattern];
    rules[pattern] = action !== "ask" ? action : pattern === "*" || ["edit", "bash"].includes(permission) ? "allow" : "deny";
  }
  return rules;
}

const server = async ({ directory }) => ({
  async config(config) {
    const allowed = call.permissions.map((name) => [name, rulesFor(name, config.permission)]);
    const permission = { "*": "deny", ...Object.fromEntries(allowed) };
    config.agent ??= {};
    config.agent["${AGENT}"] = { mode: "primary", prompt: call.rolePrompt, permission };
    config.mcp = {};
    tell({ type: "ready" });
  },
  async event({ event: { type, properties } }) {
    if (type === "session.status" && properties.status.type === "retry") tell(properties.status);
  },
  async "tool.execute.before"({ tool }, { args }) {
    judgeTool(tool, args, (name) => resolve(directory, name));
  },
  async "tool.execute.after"({ tool }, result) {
    if (tool === "grep") result.output = withoutSecrets(result.output);
  },
  // This plugin is loaded last, so these undo what the user's own have added.
  async "chat.message"(_, { parts }) {
    const first = parts.find(({ type }) => type === "text");
    if (clean) parts.splice(0, parts.length, { ...first, text: call.handoff });
  },
  async "experimental.chat.system.transform"(_, { system }) {
    if (clean) system.splice(0, system.length, call.rolePrompt);
  },
});

export default { id: "${AGENT}", server };
`;
