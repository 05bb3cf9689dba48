// The test command. A review goes on without one, and then proves nothing.
import { isSourceCode, suggestCommands } from "cs-scientist/evidence";
import { type Ask, type Choose, visible } from "cs-scientist/mode";
import { changeOf, type ReviewContext, type State } from "./state.ts";

/** The files that each family of runners tests. */
const TESTED_BY: [runner: RegExp, files: RegExp][] = [
  [/node|jest|vitest|mocha/i, /\.[cm]?[jt]sx?$/],
  [/pytest|unittest|django/i, /\.py$/],
  [/^go$/i, /\.go$/],
  [/cargo/i, /\.rs$/],
];

export const command: Choose<State, "ask" | "settled"> = {
  route(context) {
    const { files, elsewhere } = changeOf(context);
    if (!files.some(isSourceCode)) return [{ state: { command: null } }, "settled"];
    const suggested = suggestion(context, files);
    const approved = suggested && context.isApproved(suggested) ? suggested : null;
    // An approval was for the person's own code. A branch that they have not checked out may be anyone's.
    if (context.session.settings.yes || (approved && !elsewhere)) return [{ state: { command: approved } }, "settled"];
    return [{ state: { command: suggested } }, "ask"];
  },
};

export const commandChoice: Ask<State> = {
  id: "TEST_COMMAND",
  prompt: "command.md",
  data: (context) => ({
    command: context.state.command && visible(context.state.command),
    elsewhere: changeOf(context).elsewhere !== null,
  }),
  options: ({ state }) => [...(state.command ? ["approve"] : []), "other", "skip", "abort"],
  approves: { option: "approve", commands: ({ state }) => (state.command ? [state.command] : []) },
  after: (answer) => answer === "skip" && { state: { command: null } },
};

export const commandGiven: Ask<State> = {
  id: "OTHER_COMMAND",
  prompt: "command-given.md",
  private: true,
  after: (answer) => ({ state: { command: answer.trim() } }),
};

/** In a project with several runners, the one for most of the changed files. */
function suggestion(context: ReviewContext, files: string[]): string | null {
  const covered = (runner: string): number => {
    const [, tested] = TESTED_BY.find(([names]) => names.test(runner)) ?? [];
    return tested ? files.filter((path) => tested.test(path)).length : 0.5;
  };
  const [best] = Object.entries(suggestCommands(context.file, context.list)).sort(
    ([a], [b]) => covered(b) - covered(a),
  );
  return best?.[1] ?? null;
}
