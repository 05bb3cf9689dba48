import { type HookPaths, hooksConfig } from "../hosts/claude/hooks-config.ts";
import { allowedTools, pathHooks } from "../hosts/claude/skills.ts";
import { toolsFor } from "../hosts/claude/tools.ts";
import { MENU_MODES } from "../loader/catalog.ts";
import { refused } from "../protocol/fault.ts";
import { jsonDocument } from "../protocol/text.ts";
import { pageFile } from "./frontmatter.ts";
import { launchers } from "./launchers.ts";
import { recordedPathsFile } from "./recorded-paths.ts";
import type { Source } from "./source.ts";
import { pathsOf, type RenderedFile, type Target } from "./target.ts";

const PLUGIN_DIR = "skills/cs-scientist";

/** `claude plugin validate` refuses a mod that keeps state which its manifest does not declare. */
const MOD_STATE = `export type Calls = string[] | null;

declare module "claude-code" {
  interface PluginState {
    "cs-scientist": { calls: Calls };
  }
}
`;

/** Claude Code loads a plugin folder below skills/ by itself, so no settings file is edited. */
export const claude: Target = {
  id: "claude",
  title: "Claude Code",
  configVariable: "CLAUDE_CONFIG_DIR",
  ownDir: PLUGIN_DIR,
  runsWorkflows: true,

  configDir({ platform, env, home }) {
    const { join, resolve } = pathsOf(platform);
    return resolve(env.CLAUDE_CONFIG_DIR || join(home, ".claude"));
  },

  render(source, machine) {
    const { version, description } = source;
    const plugin = { name: "cs-scientist", version, description, types: "./hooks/state.d.ts" };
    const { node, stateDir, platform } = machine;
    const inPlugin = (path: string): string => pathsOf(platform).join(claude.configDir(machine), PLUGIN_DIR, path);
    const paths = { node, hook: inPlugin("dist/hook.cjs"), stateDir, platform };
    const hooks = hooksConfig(paths);
    hooks.hooks.SessionStart?.push(...pathHooks(inPlugin("bin"), platform));
    return [
      ...source.program,
      ...launchers(machine),
      recordedPathsFile(machine),
      ...source.agents.map(agentFile),
      modFile(source, paths),
      { path: "hooks/hooks.json", content: jsonDocument(hooks) },
      ...source.skills.map(commandFile),
      { path: "hooks/state.d.ts", content: MOD_STATE },
      { path: ".claude-plugin/plugin.json", content: jsonDocument(plugin) },
    ].map((file) => ({ ...file, path: `${PLUGIN_DIR}/${file.path}` }));
  },
};

function modFile({ program }: Source, paths: HookPaths): RenderedFile {
  const bundle = program.find(({ path }) => path === "dist/mod.js");
  if (!bundle) throw refused("dist/mod.js is missing. Install the package again, or run `npm run build` in a clone.");
  return { path: "hooks/mod.js", content: `const INSTALLED = ${JSON.stringify(paths)};\n${bundle.content}` };
}

function agentFile({ name, capabilities, fields, body }: Source["agents"][number]): RenderedFile {
  const tools = toolsFor(capabilities);
  const isolation = tools.length === 0 ? { omitClaudeMd: true } : {};
  return pageFile(`agents/${name}.md`, { name, description: fields.description, tools, ...isolation }, body);
}

/**
 * A command and no SKILL.md, which opencode would load from here a second time. `name` makes the bare /NAME work,
 * and one that the model cannot invoke costs other conversations no context.
 */
function commandFile({ name, fields, body }: Source["skills"][number]): RenderedFile {
  const { "reads-input": readsInput, ...own } = fields;
  const hint = (fields["argument-hint"] as string | undefined)?.replace("MODE", MENU_MODES.join("|"));
  const rights = { "allowed-tools": allowedTools(name, readsInput !== false), "disable-model-invocation": true };
  return pageFile(`commands/${name}.md`, { ...own, "argument-hint": hint, name, ...rights }, body);
}
