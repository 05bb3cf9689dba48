import { shellWord } from "../../protocol/text.ts";
import { BINDINGS, bindingName } from "../conversation/binding-name.ts";
import { PROMPT_SKILLS, RUNTIME_COMMANDS } from "../conversation/command-names.ts";
import { NOT_SAVED } from "../conversation/triggers/forms.ts";
import { triggerTests } from "./trigger-test.ts";

export interface HookPaths {
  /** The Node binary. */
  node: string;
  /** The installed copy of dist/hook.cjs. */
  hook: string;
  /** The user-state folder. The hook is given it too, so that it writes bindings where the shell looks for them. */
  stateDir: string;
  platform: NodeJS.Platform;
}

export interface HookCommand {
  type: "command";
  command: string;
  args?: string[];
  timeout: number;
  onFailure?: "block";
}

export interface HooksConfig {
  modules: string[];
  hooks: Record<string, { matcher?: string; hooks: HookCommand[] }[]>;
}

const TIMEOUT_SECONDS = 60;

/** The content of the plugin's hooks/hooks.json. */
export function hooksConfig(paths: HookPaths): HooksConfig {
  const { always, whenBound, onMessage, guard } =
    paths.platform === "win32" ? withoutShell(paths) : behindShellTests(paths);
  return {
    modules: ["./mod.js"],
    hooks: {
      UserPromptExpansion: [
        ...Object.keys(RUNTIME_COMMANDS).map((name) => ({ matcher: `cs-scientist:${name}`, hooks: [always] })),
        ...PROMPT_SKILLS.map((name) => ({ matcher: `cs-scientist:${name}`, hooks: [whenBound] })),
      ],
      UserPromptSubmit: [{ hooks: [onMessage] }],
      SessionStart: [{ hooks: [whenBound] }],
      PreToolUse: [{ hooks: [guard] }],
      SessionEnd: [{ hooks: [whenBound] }],
    },
  };
}

type Commands = Record<"always" | "whenBound" | "onMessage" | "guard", HookCommand>;

function behindShellTests({ node, hook, stateDir }: HookPaths): Commands {
  // Version managers delete old Nodes.
  const findNode = `node=${shellWord(node)}; [ -x "$node" ] || node=node`;
  const run = `{ ${findNode}; exec "$node" ${shellWord(hook)} ${shellWord(stateDir)}; }`;
  const bound = `[ -f ${shellWord(`${stateDir}/${BINDINGS}/`)}"${bindingName("claude", "$CLAUDE_CODE_SESSION_ID")}" ]`;
  const concerned = `${bound} || triggered || case $input in *SESSION*NEXT_ACTION*) ;; *) false ;; esac`;
  const feed = `printf %s "$input" | ${run}`;
  // A hook that fails lets the message through, unless it exits with 2.
  const failed = `withheld || exit 1; echo ${shellWord(NOT_SAVED)} >&2; exit 2`;
  const whenBound = command(`${bound} || exit 0; ${run}`);
  return {
    always: command(run),
    whenBound,
    onMessage: command(`input=$(cat); ${triggerTests()}; ${concerned} || exit 0; ${feed} && exit 0; ${failed}`),
    guard: { ...whenBound, onFailure: "block" },
  };
}

/** Node starts for every event here, so `onFailure` would let a broken install block unrelated conversations. */
function withoutShell({ node, hook, stateDir }: HookPaths): Commands {
  const always = { ...command(node), args: [hook, stateDir] };
  return { always, whenBound: always, onMessage: always, guard: always };
}

function command(text: string): HookCommand {
  return { type: "command", command: text, timeout: TIMEOUT_SECONDS };
}
