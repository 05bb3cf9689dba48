import { badInput, EXIT } from "../protocol/fault.ts";
import { plural, visible } from "../protocol/text.ts";
import { mustBePersonIn } from "../runtime/allow-commands.ts";
import { verify } from "../runtime/verify/index.ts";
import { CANNOT_PROVE, type Check, type Report } from "../runtime/verify/report.ts";
import type { Rerun } from "../runtime/verify/rerun.ts";
import { subjectsAt } from "../runtime/verify/subject.ts";
import { findRoot } from "../store/project.ts";
import { SIGNALS } from "./interruption.ts";
import type { SessionOptions } from "./options.ts";
import { notify, print, printable } from "./output.ts";
import { CONSENT, choose, onTerminal } from "./person.ts";

interface VerifyOptions extends SessionOptions {
  strict?: boolean;
  run?: boolean;
  allowCommand?: string[];
}

const COUNTED: Record<Check, string> = {
  chain: "journal line",
  files: "stored file",
  views: "view",
  gates: "passing verdict",
  quotes: "quote",
  tests: "test check",
  run: "command",
};

export async function verifyCommand(path: string | undefined, options: VerifyOptions): Promise<number> {
  if (options.allowCommand && !options.run) throw badInput("--allow-command has no use without --run. Add: --run");
  if (options.allowCommand) mustBePersonIn(findRoot(process.cwd()), "--allow-command");
  const subjects = subjectsAt(path ?? process.cwd(), options.session);
  const run = options.run ? rerunWith(options.allowCommand ?? []) : undefined;
  const sessions: Report[] = [];
  for (const subject of subjects) sessions.push(await verify(subject, { strict: options.strict, run }));
  const ok = sessions.every((report) => report.ok);
  const limits = ["This cannot prove:", ...CANNOT_PROVE.map((text) => `- ${text}`)].join("\n");
  print(
    options,
    { ok, sessions, cannot_prove: CANNOT_PROVE },
    printable([...sessions.map(textOf), limits].join("\n\n")),
  );
  return ok ? EXIT.done : EXIT.refused;
}

function rerunWith(allowed: string[]): Rerun {
  const stop = new AbortController();
  // A command has its own process group, which a signal to this process does not reach.
  for (const name of SIGNALS) process.once(name, () => stop.abort());
  return {
    signal: stop.signal,
    onProgress: (command) => notify([`Running: ${visible(command)}`]),
    async allows(command) {
      if (allowed.some((text) => text.trim() === command)) return true;
      if (!onTerminal()) return false;
      mustBePersonIn(findRoot(process.cwd()), "verify --run");
      notify(["", "The session names this command, which would run with your rights:", "", visible(command), ""]);
      const choice = await choose("Run it once?", CONSENT, stop.signal);
      if (choice === null) stop.abort();
      return choice === "yes";
    },
  };
}

function textOf({ session, ok, head, checked, problems, notes, error }: Report): string {
  const counts = Object.entries(checked).map(([check, count]) => plural(count, COUNTED[check as Check]));
  const row = (label: string, text: string): string => `  ${label.padEnd(14)}${text.replaceAll("\n", "\n    ")}`;
  const failure = problems.length > 0 ? `FAILED, with ${plural(problems.length, "problem")}` : "NOT CHECKED";
  return [
    `${session}: ${ok ? "verified" : failure}`,
    ...(error ? [row("error", error)] : []),
    ...problems.map(({ check, text }) => row(`FAIL ${check}`, text)),
    row("checked", counts.join(", ")),
    ...(head ? [row("head", head)] : []),
    ...notes.map(({ kind, text }) => row(kind === "callers_word" ? "manual" : kind, text)),
  ].join("\n");
}
