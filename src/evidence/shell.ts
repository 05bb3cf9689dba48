// The one shell in which the runtime and its workers run commands, so that a line means the same to both.
import { existsSync } from "node:fs";
import { posix, win32 } from "node:path";
import { shellWord } from "../protocol/text.ts";
import { GIT_BASH_VARIABLES } from "./environment.ts";

export interface Shell {
  syntax: "posix" | "powershell";
  program: string;
}

type System = Pick<NodeJS.Process, "platform" | "env">;

/** The hosts' own choice: the user's shell if it is bash or zsh, else bash. On Windows, Git Bash, else PowerShell. */
export function commandShell({ platform, env }: System = process, exists = existsSync): Shell {
  const { delimiter, isAbsolute, join } = platform === "win32" ? win32 : posix;
  const onPath = (name: string) => (env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  const first = (...files: (string | undefined)[]) => files.find((file) => file && isAbsolute(file) && exists(file));
  if (platform !== "win32") {
    const own = /\/(?:bash|zsh)$/.test(env.SHELL ?? "") ? env.SHELL : undefined;
    return { syntax: "posix", program: first(own, ...onPath("bash"), "/bin/bash") ?? "/bin/sh" };
  }
  // The bash.exe on PATH starts WSL. Git's own lies one or two folders above its git.exe.
  const besideGit = onPath("git.exe")
    .filter((git) => exists(git))
    .flatMap((git) => [join(git, "../../bin/bash.exe"), join(git, "../../../bin/bash.exe")]);
  const usual = env.ProgramFiles && join(env.ProgramFiles, "Git/bin/bash.exe");
  const bash = first(...GIT_BASH_VARIABLES.map((name) => env[name]), usual, ...besideGit);
  if (bash) return { syntax: "posix", program: bash };
  return { syntax: "powershell", program: first(...onPath("pwsh.exe")) ?? "powershell.exe" };
}

/** The arguments that make the shell run a line, and exit with its code. */
export function shellArguments({ syntax }: Shell, line: string): string[] {
  // One pipe keeps the order of the two streams: Cargo names a target on one and its tests on the other.
  if (syntax === "posix") return ["-c", `exec 2>&1; ${line}`];
  const script = `${line}\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }`;
  // npm and npx are scripts there, and Windows runs none by default.
  return ["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command", script];
}

/** The text as one word that the shell leaves as it is. */
export function quoted(text: string, syntax = commandShell().syntax): string {
  // PowerShell takes typographic quotes for plain ones.
  return syntax === "posix" ? shellWord(text) : `'${text.replace(/['‘’‚‛]/g, "$&$&")}'`;
}

/** These words as a person would type them, quoted only where they must be. */
export function shellLine(words: string[]): string {
  return words.map((word) => (/^[\w@%+:,./-]+$/.test(word) ? word : quoted(word))).join(" ");
}

/** The line that starts a program with these arguments. */
export function commandLine(words: string[], syntax = commandShell().syntax): string {
  return (syntax === "powershell" ? "& " : "") + words.map((word) => quoted(word, syntax)).join(" ");
}
