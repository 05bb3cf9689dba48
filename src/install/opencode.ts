import { RUNTIME_COMMANDS } from "../hosts/conversation/command-names.ts";
import { agentFields } from "../hosts/opencode/agent-fields.ts";
import { pluginFile } from "../hosts/opencode/plugin-file.ts";
import { skillTemplate } from "../hosts/opencode/skills.ts";
import { STUB_BODY, STUB_DESCRIPTION } from "../hosts/opencode/stub.ts";
import { pageFile } from "./frontmatter.ts";
import { launchers } from "./launchers.ts";
import { recordedPathsFile } from "./recorded-paths.ts";
import { pathsOf, type Target } from "./target.ts";

const OWN_DIR = "cs-scientist";

export const OPENCODE_PLUGIN = "plugins/cs-scientist.js";

/** The plugin registers these itself, so that they are only stubs whenever their guards are absent. */
export const PLUGIN_COMMANDS = Object.keys(RUNTIME_COMMANDS);

/** opencode loads agents/, commands/ and plugins/ by itself, so no config file is edited. */
export const opencode: Target = {
  id: "opencode",
  title: "opencode",
  configVariable: "XDG_CONFIG_HOME",
  ownDir: OWN_DIR,
  runsWorkflows: false,

  configDir({ platform, env, home }) {
    const { join, resolve } = pathsOf(platform);
    return resolve(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode");
  },

  render(source, machine) {
    const { stateDir, platform } = machine;
    const copy = pathsOf(platform).join(opencode.configDir(machine), OWN_DIR);
    const own = [...source.program, ...launchers(machine), recordedPathsFile(machine)];
    return [
      ...own.map((file) => ({ ...file, path: `${OWN_DIR}/${file.path}` })),
      ...source.agents.map(({ name, capabilities, fields: { description }, body }) =>
        pageFile(`agents/${name}.md`, { description, ...agentFields(capabilities) }, body),
      ),
      // A command and no SKILL.md, which would be listed in every request of every conversation.
      ...source.skills
        .filter(({ name }) => !PLUGIN_COMMANDS.includes(name))
        .map(({ name, fields: { description }, body }) =>
          pageFile(`commands/${name}.md`, { description }, skillTemplate(body)),
        ),
      ...PLUGIN_COMMANDS.map((name) => pageFile(`commands/${name}.md`, { description: STUB_DESCRIPTION }, STUB_BODY)),
      { path: OPENCODE_PLUGIN, content: pluginFile({ copy, stateDir, platform }) },
    ];
  },
};
