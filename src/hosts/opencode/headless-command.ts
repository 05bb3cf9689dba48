import { pathToFileURL } from "node:url";
import type { Capability } from "../../protocol/roles.ts";
import { capabilitiesOf } from "../access.ts";
import { type AgentCall, HostUnusable } from "../headless/agent.ts";
import { leaveOf } from "../headless/guard.ts";
import type { ScratchFile } from "../headless/scratch.ts";
import { spellings } from "../headless/spellings.ts";
import { AGENT, PLUGIN, type PluginCall } from "./headless-plugin.ts";

/** The plugin narrows `edit`, `bash` and `external_directory` to what the action allows. */
const PERMISSIONS: Record<Capability, string[]> = {
  read: ["read", "glob", "grep", "external_directory"],
  write: ["edit"],
  edit: ["edit"],
  shell: ["bash"],
  web: ["websearch", "webfetch"],
};

/** The arguments and environment of one call. */
export function commandFor(call: AgentCall, file: ScratchFile): { args: string[]; env: NodeJS.ProcessEnv } {
  const { place, action, model } = call;
  const details: PluginCall = {
    rolePrompt: call.rolePrompt,
    handoff: call.handoff,
    permissions: capabilitiesOf(action).flatMap((capability) => PERMISSIONS[capability]),
    roots: spellings(place.root),
    readable: call.readable.flatMap(spellings),
    leave: leaveOf(call),
  };
  const args = [
    ...["run", "--format=json", `--agent=${AGENT}`],
    // Some errors, an unknown model among them, are explained only in the log.
    ...["--print-logs", "--log-level=ERROR"],
    // A title spares the request that would make one up.
    action.resume ? `--session=${action.resume}` : `--title=${place.id} ${action.id} ${action.role}`,
    ...(model ? [`--model=${model}`] : []),
  ];
  const inherited = inlineConfig();
  const config = {
    ...inherited,
    plugin: [inherited.plugin ?? [], pathToFileURL(file("plugin.js", PLUGIN)).href].flat(),
    // When an agent is missing, opencode runs the default one, which has every tool. Now that one is missing too.
    default_agent: AGENT,
    // Snapshots serve the terminal UI's undo, and cost git commands at every step.
    snapshot: false,
  };
  const env = {
    ...process.env,
    // opencode trusts this over its working directory.
    PWD: place.root,
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    CS_SCIENTIST_CALL: file("call.json", JSON.stringify(details)),
  };
  return { args, env };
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
