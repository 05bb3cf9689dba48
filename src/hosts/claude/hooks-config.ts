import { shellWord } from "../../protocol/text.ts";
import { BINDINGS, bindingName } from "../conversation/binding-name.ts";
import { PROMPT_SKILLS, RUNTIME_COMMANDS } from "../conversation/command-names.ts";
import { NOT_SAVED } from "../conversation/triggers/forms.ts";
import { NEWS, PREFIX } from "./payload.ts";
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
  asyncRewake?: true;
}

export interface HooksConfig {
  modules: string[];
  hooks: Record<string, { matcher?: string; hooks: HookCommand[] }[]>;
}

const NOT_STARTED =
  "cs-scientist could not run, so that message started nothing and was not sent to the model. " +
  "Run `cs-scientist install` in a terminal, restart Claude Code and send it again.";
const TIMEOUT_SECONDS = 60;
/** On the fallback, a hook waits for the agents. */
const WAITING_SECONDS = 24 * 60 * 60;

/** The content of the plugin's hooks/hooks.json. */
export function hooksConfig(paths: HookPaths): HooksConfig {
  const { onCommand, whenBound, onMessage, guard } =
    paths.platform === "win32" ? withoutShell(paths) : behindShellTests(paths);
  return {
    modules: ["./mod.js"],
    hooks: {
      UserPromptExpansion: [
        ...Object.keys(RUNTIME_COMMANDS).map((name) => ({ matcher: `cs-scientist:${name}`, hooks: onCommand })),
        ...PROMPT_SKILLS.map((name) => ({ matcher: `cs-scientist:${name}`, hooks: [whenBound] })),
      ],
      UserPromptSubmit: [{ hooks: onMessage }],
      SessionStart: [{ hooks: [whenBound] }],
      PreToolUse: [{ hooks: [guard] }],
      SessionEnd: [{ hooks: [whenBound] }],
    },
  };
}

type Commands = Record<"whenBound" | "guard", HookCommand> & Record<"onCommand" | "onMessage", HookCommand[]>;

function behindShellTests({ node, hook, stateDir }: HookPaths): Commands {
  // Version managers delete old Nodes.
  const findNode = `node=${shellWord(node)}; [ -x "$node" ] || node=node`;
  const run = (more = ""): string => `{ ${findNode}; exec "$node" ${shellWord(hook)} ${shellWord(stateDir)}${more}; }`;
  const bound = `[ -f ${shellWord(`${stateDir}/${BINDINGS}/`)}"${bindingName("claude", "$CLAUDE_CODE_SESSION_ID")}" ]`;
  const concerned = `${bound} || triggered || case $input in *SESSION*NEXT_ACTION* | *${NEWS}*) ;; *) false ;; esac`;
  const feed = `input=$(cat); ${triggerTests()}; ${concerned} || exit 0; printf %s "$input" |`;
  const unlessFromMod = (then: string): string => `[ -z "$CS_SCIENTIST_HOOK_OUTPUT" ] || { ${then}exit 0; }`;
  // A hook that fails lets the message through, unless it exits with 2.
  const refuse = (text: string): string => `{ echo ${shellWord(text)} >&2; exit 2; }`;
  const failed = `withheld && ${refuse(NOT_SAVED)}; deliberate && ${refuse(NOT_STARTED)}; exit 1`;
  const whenBound = command(`${bound} || exit 0; ${run()}`);
  // One of our agents can outlive its binding, or go on after /clear under another conversation's id.
  const ifOurAgent = `input=$(cat); case $input in *'"agent_type":"${PREFIX}'*) ;; *) exit 0 ;; esac`;
  const guard = command(`${bound} && ${run()}; ${ifOurAgent}; printf %s "$input" | ${run()}`);
  return {
    whenBound,
    guard: { ...guard, onFailure: "block" },
    onCommand: serving(command(run()), command(run(" wait"))),
    onMessage: serving(
      command(`${unlessFromMod('printf %s "$CS_SCIENTIST_HOOK_OUTPUT"; ')}; ${feed} ${run()} && exit 0; ${failed}`),
      command(`${unlessFromMod("")}; ${feed} ${run(" wait")}`),
    ),
  };
}

/** Node starts for every event here, so `onFailure` would let a broken install block unrelated conversations. */
function withoutShell({ node, hook, stateDir }: HookPaths): Commands {
  const always = { ...command(node), args: [hook, stateDir] };
  const both = serving(always, { ...always, args: [hook, stateDir, "wait"] });
  return { whenBound: always, guard: always, onCommand: both, onMessage: both };
}

/** The two hooks of the fallback. What the mod takes reaches neither. */
function serving(decides: HookCommand, waits: HookCommand): HookCommand[] {
  return [
    { ...decides, timeout: WAITING_SECONDS },
    { ...waits, timeout: WAITING_SECONDS, asyncRewake: true },
  ];
}

function command(text: string): HookCommand {
  return { type: "command", command: text, timeout: TIMEOUT_SECONDS };
}
