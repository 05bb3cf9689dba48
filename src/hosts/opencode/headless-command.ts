import { pathToFileURL } from "node:url";
import type { Capability } from "../../protocol/roles.ts";
import { capabilitiesOf } from "../access.ts";
import { type AgentCall, HostUnusable } from "../headless/agent.ts";
import { leaveOf } from "../headless/guard.ts";
import { type Exit, type HostProcess, runHost } from "../headless/process.ts";
import type { ScratchFile } from "../headless/scratch.ts";
import { spellings } from "../paths.ts";
import { AGENT, PLUGIN, type PluginCall } from "./headless-plugin.ts";

/** The plugin narrows `edit`, `bash` and `external_directory` to what the action allows. */
const PERMISSIONS: Record<Capability, string[]> = {
  read: ["read", "glob", "grep", "external_directory"],
  write: ["edit"],
  edit: ["edit"],
  shell: ["bash"],
  web: ["websearch", "webfetch"],
};

/** Runs one call to its end. The two versions of opencode differ in this alone. */
export type Launch = (
  binary: string,
  call: AgentCall,
  file: ScratchFile,
  options: Pick<HostProcess, "signal" | "onLine">,
) => Promise<Exit>;

export const launch: Launch = (binary, call, file, options) => {
  // Some errors, an unknown model among them, are explained only in the log.
  const args = [...argumentsFor(call), "--print-logs", "--log-level=ERROR"];
  const plugins = [pathToFileURL(file("plugin.js", PLUGIN)).href];
  // When an agent is missing, opencode runs the default one, which has every tool. Now that one is missing too.
  const env = environmentFor(call, file, plugins, { default_agent: AGENT });
  return runHost(binary, args, { cwd: call.place.root, env, input: call.handoff, ...options });
};

export function argumentsFor({ place, action, model }: AgentCall): string[] {
  return [
    ...["run", "--format=json", `--agent=${AGENT}`],
    // A title spares the request that would make one up.
    action.resume ? `--session=${action.resume}` : `--title=${place.id} ${action.id} ${action.role}`,
    ...(model ? [`--model=${model}`] : []),
  ];
}

export function environmentFor(
  call: AgentCall,
  file: ScratchFile,
  plugins: string[],
  settings: object = {},
): NodeJS.ProcessEnv {
  const { place, action } = call;
  const details: PluginCall = {
    rolePrompt: call.rolePrompt,
    handoff: call.handoff,
    resume: action.resume ?? null,
    permissions: capabilitiesOf(action).flatMap((capability) => PERMISSIONS[capability]),
    roots: spellings(place.root),
    readable: call.readable.flatMap(spellings),
    leave: leaveOf(call),
  };
  const inherited = inlineConfig();
  const config = {
    ...inherited,
    ...settings,
    plugin: [inherited.plugin ?? [], plugins].flat(),
    // Snapshots serve the terminal UI's undo, and cost git commands at every step.
    snapshot: false,
  };
  return {
    ...process.env,
    // opencode trusts this over its working directory.
    PWD: place.root,
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    CS_SCIENTIST_CALL: file("call.json", JSON.stringify(details)),
  };
}

function inlineConfig(): Record<string, unknown> {
  try {
    return { ...JSON.parse(process.env.OPENCODE_CONFIG_CONTENT || "{}") };
  } catch {
    throw new HostUnusable({
      reason: "OPENCODE_CONFIG_CONTENT is not plain JSON",
      advice: "Correct it, or move it to a file and name that in OPENCODE_CONFIG.",
    });
  }
}
