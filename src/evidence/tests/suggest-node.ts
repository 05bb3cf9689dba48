// The test command of a Node project: its own script, which knows its flags, made to give a report and to end.
import { posix } from "node:path";
import { type List, pathWord, type Read, splitCommand } from "./steps.ts";
import { WATCH_FLAG } from "./watch-mode.ts";
import { inSequence, manifestIn, scriptOf, workspaceFolders } from "./workspaces.ts";

interface Suggestion {
  runner: string;
  command: string;
}

/** A test that fails often leaves its server open, and Mocha would wait for it. */
export const MOCHA_FLAGS = "--reporter=xunit --exit";

const DEEPEST = 4;
const SCRIPT_CALL = /^(?:npm|pnpm|yarn)(?: +(?:-s|--silent))? +(?:run(?:-script)? +)?([\w:.-]+)(?: +(?:-s|--silent))?$/;
const ALL_PACKAGES =
  /^(?=.*\stest(?:\s|$))(?:npm .*-(?:ws|-workspaces)\b|pnpm .*(?:-r|recursive)\b|yarn workspaces |(?:npx |pnpm |yarn )?(?:turbo|lerna|nx run-many) )/;
const BUILDS_FIRST = /"test"\s*:\s*\{[^{}]*"\^?build"/;
const NODE_TEST = /\b(?:node|tsx)\s(?:.*\s)?--test(?:\s|$)/;
/** Taken for packages even before they are installed. */
const USUAL_PROGRAMS = ["tsx", "tsc", "c8", "nyc", "cross-env", "eslint", "biome", "mocha", "jest", "vitest"];

/** Null when the `test` script leads to no runner that is known. */
export function suggestForScript(read: Read, list: List): Suggestion | null {
  const forPackages = (): Suggestion | null => forWorkspaces(read, list);
  return forScript(".", "test", { read, list, forPackages }) ?? forPackages();
}

/** The flags that a runner takes at the end of its command. */
function flagsFor(text: string): { runner: string; flags: string } | null {
  if (/(?:^|[\s/])vitest(?:\s|$)/.test(text)) {
    const once = /\s(?:--)?run\b/.test(text) ? "" : "--run ";
    return { runner: "Vitest", flags: `${once}--reporter=default --reporter=tap-flat` };
  }
  if (/(?:^|[\s/])jest(?:\.js)?(?:\s|$)|react-scripts test/.test(text))
    return { runner: "Jest", flags: `--json${text.includes("react-scripts") ? " --watchAll=false" : ""}` };
  if (/(?:^|[\s/])_?mocha(?:\.js)?(?:\s|$)/.test(text))
    return { runner: "Mocha", flags: `${MOCHA_FLAGS}${/\s(?:--bail|-b)\b/.test(text) ? " --no-bail" : ""}` };
  return null;
}

interface Project {
  read: Read;
  list: List;
  forPackages?: () => Suggestion | null;
}

/**
 * npm hands further flags to a script's last command. Where that is not its only runner, the script is spelt out up to
 * its last runner, so that a build before the tests still runs.
 */
function forScript(folder: string, name: string, project: Project, depth = 0): Suggestion | null {
  const manifest = manifestIn(folder, project.read);
  const installed = [".", folder].flatMap((each) => project.list(posix.join(each, "node_modules/.bin")));
  const startable = (text: string): string =>
    text.replace(/^((?:\w+=\S* +)*)(\S+)/, (whole, variables, program) =>
      [...USUAL_PROGRAMS, ...installed].includes(program) && !/^(?:node|npm|pnpm|yarn)$/.test(program)
        ? `${variables}npx --no-install ${program}`
        : whole,
    );
  const parts = splitCommand(inSequence(manifest, name)).map(({ text: raw, joint }) => {
    const text = raw.trim();
    const once = text.replace(WATCH_FLAG, "");
    const called = SCRIPT_CALL.exec(text)?.[1];
    const direct = flagsFor(once);
    let found: Suggestion | null | undefined = null;
    if (ALL_PACKAGES.test(text)) found = project.forPackages?.();
    else if (called && scriptOf(manifest, called) && depth < DEEPEST)
      found = forScript(folder, called, project, depth + 1);
    else if (direct) found = { runner: direct.runner, command: `${startable(once)} ${direct.flags}` };
    else if (NODE_TEST.test(text)) found = { runner: "node:test", command: startable(withTapReporter(once)) };
    return { found, joint, text: found?.command ?? startable(text), flags: once === text ? direct?.flags : undefined };
  });
  const runners = parts.filter(({ found }) => found);
  const last = runners.at(-1);
  if (!last?.found) return null;
  const { runner } = last.found;
  if (last.flags && runners.length === 1 && last === parts.at(-1))
    return { runner, command: `npm ${name === "test" ? name : `run ${name}`} -- ${last.flags}` };
  const before = parts.slice(0, parts.indexOf(last)).map(({ text, joint }) => `${text} ${joint} `);
  if (scriptOf(manifest, `pre${name}`)) before.unshift(`npm run pre${name} && `);
  return { runner, command: before.join("") + last.text };
}

/** Node ignores flags after the file names. */
function withTapReporter(text: string): string {
  return text
    .replace(/\s--test-reporter(?:-destination)?[= ]\S+/g, "")
    .replace(/\s--test(?=\s|$)/, " --test --test-reporter=tap");
}

/** Packages that need the same calls share them. pnpm takes one at a time, since it otherwise mixes their lines. */
function forWorkspaces(read: Read, list: List): Suggestion | null {
  const members = workspaceFolders(read, list).flatMap((folder) => {
    const script = scriptOf(manifestIn(folder, read), "test");
    const found = forScript(folder, "test", { read, list });
    // A package with another runner gives no report, but its exit code still counts.
    const command = found?.command ?? (script && !script.includes("no test specified") ? "npm test" : null);
    return script ? { folder, found, command } : [];
  });
  if (!members.some(({ found }) => found)) return null;
  const isPnpm = read("pnpm-workspace.yaml") !== null;
  const commands = [...new Set(members.flatMap(({ command }) => command ?? []))].flatMap((command) => {
    const folders = members.flatMap((member) => (member.command === command ? member.folder : []));
    const calls = command.split(" && ").flatMap((call) => [...call.matchAll(/^npm (test|run \S+)(?: --( .*))?$/g)]);
    if (calls.length < splitCommand(command).length)
      return folders.map((folder) => `(cd ${pathWord(folder)} && ${command})`);
    const chosen = (option: string, all: string): string =>
      folders.length === members.length
        ? all
        : folders.map((folder) => `${option} ${pathWord(`./${folder}`)}`).join(" ");
    return calls.map(([, script, flags = ""]) =>
      isPnpm
        ? `pnpm ${chosen("--filter", "-r")} --no-bail --workspace-concurrency=1 ${script}${flags}`
        : `npm ${script} ${chosen("-w", "--workspaces --if-present")}${flags && ` --${flags}`}`,
    );
  });
  // Packages import each other's builds, which the task runner would have renewed.
  if (BUILDS_FIRST.test(read("turbo.json") ?? read("nx.json") ?? "") && scriptOf(manifestIn(".", read), "build"))
    commands.unshift("npm run build");
  return { runner: `${isPnpm ? "pnpm" : "npm"} workspaces`, command: commands.join(" && ") };
}
