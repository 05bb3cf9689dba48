// What the command line of the person's Claude Code forbids. No file holds it, so a `claude -p` would not know of it.
import { execFileSync } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";
import { type Settings, settingsIn } from "./settings.ts";

export interface CommandLine {
  words: string[];
  /** Null where the system gives the line only as one text, so that the flags are known and their values are not. */
  cwd: string | null;
}

const LISTS = ["--disallowedTools", "--disallowed-tools"];
const PASSED_ON = ["--managed-settings", "--setting-sources", ...LISTS];
/** An agent's own flags take the place of these. */
const REPLACED = ["--settings", "--tools", "--restricted"];

export function commandLineOf(pid: number): CommandLine {
  if (process.platform === "linux") {
    const words = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0").slice(1, -1);
    return { words, cwd: readlinkSync(`/proc/${pid}/cwd`) };
  }
  const query = `(Get-CimInstance Win32_Process -Filter ProcessId=${pid}).CommandLine`;
  const line =
    process.platform === "win32"
      ? execFileSync("powershell", ["-NoProfile", "-Command", query], { encoding: "utf8", windowsHide: true })
      : execFileSync("/bin/ps", ["-ww", "-o", "args=", "-p", `${pid}`], { encoding: "utf8" });
  return { words: line.split(/[\s"]+/), cwd: null };
}

/** The arguments that give an agent the same limits, and the flags whose limits it cannot be given. */
export function limitsOf({ words, cwd }: CommandLine): { args: string[]; lost: string[] } {
  const args: string[] = [];
  const lost: string[] = [];
  for (const { flag, value } of flagsIn(words)) {
    if (cwd !== null && PASSED_ON.includes(flag)) args.push(`${flag}=${value}`);
    else if (cwd === null || flag !== "--settings" || forbids(settingsIn(value, cwd))) lost.push(flag);
  }
  return { args, lost: [...new Set(lost)] };
}

/** What the last such flag says of the sandbox, if anything. */
export function sandboxByFlag({ words, cwd }: CommandLine, wanted: "--settings" | "--managed-settings"): unknown {
  const given = flagsIn(words).findLast(({ flag }) => flag === wanted);
  return given && cwd !== null ? settingsIn(given.value, cwd)?.sandbox?.enabled : undefined;
}

/** One entry for each value. */
function flagsIn(words: string[]): { flag: string; value: string }[] {
  return words.flatMap((word, at) => {
    const [, flag = "", joined] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (!PASSED_ON.includes(flag) && !REPLACED.includes(flag)) return [];
    if (joined !== undefined || !LISTS.includes(flag)) return [{ flag, value: joined ?? words[at + 1] ?? "" }];
    const rest = [...words.slice(at + 1), "-"];
    const end = rest.findIndex((next) => next.startsWith("-"));
    return rest.slice(0, end).map((value) => ({ flag, value }));
  });
}

function forbids(settings: Settings | null): boolean {
  if (!settings) return true;
  const { permissions, sandbox, hooks = {} } = settings;
  return Boolean(permissions?.deny?.length || permissions?.ask?.length || sandbox?.enabled || "PreToolUse" in hooks);
}
