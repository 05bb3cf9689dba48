import { SESSIONS_FOLDER } from "../../protocol/paths.ts";
import { shellWord } from "../../protocol/text.ts";
import { isPromptSkill } from "../conversation/command-names.ts";
import type { HooksConfig } from "./hooks-config.ts";
import { toolsFor } from "./tools.ts";

const PLAIN_PATH = /^[\p{L}\p{N} ./_-]+$/u;

/** Only JSON, so that neither a checked page nor a stored source is among them. The root may lie above the host's folder. */
const DRAFTS = `Edit(//**/${SESSIONS_FOLDER}/skills/*/*.json)`;

/**
 * What a skill may do without a prompt. `save` writes into the project, and `begin` reads whatever the model names, so
 * both stay the person's to allow, unless the skill's inputs are never a file or URL.
 */
export function allowedTools(skill: string, readsInput: boolean): string[] | undefined {
  if (!isPromptSkill(skill)) return undefined;
  const [shell] = toolsFor(["shell"]);
  if (skill === "workflow-authoring") return [`${shell}(cs-scientist workflow lint *)`];
  const begin = `${shell}(cs-scientist skill begin ${skill}${readsInput ? "" : " *"})`;
  return [begin, `${shell}(cs-scientist skill check *)`, DRAFTS];
}

/** Claude Code puts a plugin's bin/ on its shell's PATH, unless the path holds a quote or the like. Then this does. */
export function pathHooks(binDir: string, platform: NodeJS.Platform): HooksConfig["hooks"][string] {
  if (platform === "win32" || PLAIN_PATH.test(binDir)) return [];
  const line = `export PATH="$PATH":${shellWord(binDir)}`;
  const command = `[ -z "$CLAUDE_ENV_FILE" ] || printf '%s\\n' ${shellWord(line)} >> "$CLAUDE_ENV_FILE"`;
  return [{ hooks: [{ type: "command", command, timeout: 10 }] }];
}
