/** What Claude Code and opencode set to say that an agent is at work. Runners and libraries behave otherwise on seeing it. */
const HOST_MARK =
  /^(?:CLAUDECODE|AI_AGENT|OPENCODE(?:_PID)?|CLAUDE_(?:PID|EFFORT|PROJECT_DIR|ENV_FILE|PLUGIN_\w+|CODE_(?:SESSION_\w+|CHILD_\w+|MESSAGING_\w+|ENTRYPOINT|EXECPATH|SSE_PORT)))$/;

/** Names that a user may set too. One is the host's only if it has this value and the host's own mark is there. */
const SET_BY_HOST = {
  CLAUDECODE: ["GIT_EDITOR=true", "COREPACK_ENABLE_AUTO_PIN=0", "NoDefaultCurrentDirectoryInExePath=1"],
  OPENCODE: ["AGENT=1"],
};

/** How a user tells each host where Git Bash is. */
export const GIT_BASH_VARIABLES = ["CLAUDE_CODE_GIT_BASH_PATH", "OPENCODE_GIT_BASH_PATH"];

/** The environment of the user's own shell: `env` without what the programs between that shell and this process added. */
export function userEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const added = Object.entries(SET_BY_HOST).flatMap(([mark, settings]) => (env[mark] ? settings : []));
  return Object.fromEntries(
    Object.entries(env).filter(
      // With NODE_TEST_CONTEXT inherited, `node --test` takes itself for a nested run and runs nothing.
      ([name, value]) => name !== "NODE_TEST_CONTEXT" && !HOST_MARK.test(name) && !added.includes(`${name}=${value}`),
    ),
  );
}
