// What a test command runs, once its npm scripts, make targets and shell scripts are spelt out.
import { posix } from "node:path";
import { parseMakefile } from "../project/makefile.ts";
import { quoted } from "../shell.ts";
import { inSequence, type Manifest, manifestIn, scriptOf, workspaceFolders } from "./workspaces.ts";

/** A file of the project, or null if there is none. */
export type Read = (path: string) => string | null;

/** The names in a folder of the project. */
export type List = (folder: string) => string[];

export interface Step {
  text: string;
  /** What follows it: `&&`, `||`, `;`, a line end, or nothing. */
  joint: string;
  /** The folder that it runs in, from the project's root. */
  cwd: string;
}

const DEEPEST = 4;
const PACKAGE_SCRIPT = /^(?:npm|pnpm|yarn)(?: +-\S+)* +(?:run(?:-script)? +(?:-\S+ +)*)?([\w:.-]+)(?: +--(?= ))?(.*)$/s;
/** How npm and pnpm are told which packages to run a script in, with the package's name or folder. */
const PACKAGE_CHOICE = / +(?:-ws|--workspaces|-r|--recursive|(?:-w|--workspace|-F|--filter)[= ](\S+))(?= |$)/g;
const SHELL_SCRIPT = /^(?:(?:ba)?sh +((?:-\w+ +)*)([^\s-]\S*)|(\.\/\S+))/;
/** Steps that check nothing. */
const IDLE = /^(?:$|#|[})]|(?:echo|printf|true|exit|cd|rm|set|export|fi|done|esac)\b|\w+=\S*$)/;

const RUNNER =
  /(?:^|[\s/\\({])(?:_?mocha|jest|vitest|ava|tap|py\.?test|unittest|ctest|rspec|phpunit|--test|(?:go|cargo|dotnet|manage\.py|django|django-admin|react-scripts) +test|(?:mvn|gradle)w? .*\b(?:test|verify|check))(?:\.[cm]?js)?(?![\w./-])/i;

const SETTINGS: [runner: RegExp, files: string[]][] = [
  [/mocha/, ["package.json", ...["json", "jsonc", "js", "cjs", "yml", "yaml"].map((end) => `.mocharc.${end}`)]],
  [/jest/, ["package.json", ...["json", "js", "cjs", "mjs", "ts"].map((end) => `jest.config.${end}`)]],
  [/vitest/, ["js", "mjs", "ts", "mts"].flatMap((end) => [`vitest.config.${end}`, `vite.config.${end}`])],
  [/rspec/, [".rspec"]],
  [/phpunit/, ["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"]],
];

/** Where the runner that a step starts may have its settings. */
export function settingsFiles(text: string): string[] {
  return SETTINGS.flatMap(([runner, files]) => (runner.test(text) ? files : []));
}

/** A path in a command, quoted only if it must be. */
export function pathWord(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : quoted(path);
}

export function isRunner({ text }: Step): boolean {
  return RUNNER.test(text) && !/\s(?:install|add)\s/.test(text);
}

/** A command's steps. Their texts and joints together are the command again. */
export function splitCommand(command: string): Omit<Step, "cwd">[] {
  const steps = [];
  let from = 0;
  for (const { 1: joint, index } of command.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|(&&|\|\||[;\n])/gs)) {
    if (!joint) continue;
    steps.push({ text: command.slice(from, index), joint });
    from = index + joint.length;
  }
  return [...steps, { text: command.slice(from), joint: "" }];
}

export function stepsOf(command: string, read: Read, list: List = () => [], start = ".", depth = 0): Step[] {
  let cwd = start;
  return splitCommand(command).flatMap(({ text: raw, joint }) => {
    const closes = raw.split(")").length > raw.split("(").length;
    const text = raw.replace(/^[\s(@]+/, "").replace(closes ? /\s*\)\s*$/ : /\s+$/, "");
    const [, plain, inQuotes] = /^cd +(?:([\w./-]+)|'([^']+)')$/.exec(text) ?? [];
    const folder = posix.join(cwd, plain ?? inQuotes ?? ".");
    cwd = closes ? start : folder;
    const inFolder: Read = (path) => read(posix.join(folder, path));
    const body = depth < DEEPEST ? (inPackages(text, read, list) ?? bodyOf(text, inFolder)) : null;
    if (body === null) return IDLE.test(text) ? [] : [{ text, joint, cwd: folder }];
    const inner = stepsOf(body, read, list, folder, depth + 1);
    return inner.map((step, at) => (at === inner.length - 1 ? { ...step, joint } : step));
  });
}

/** A script's call in several packages of a workspace, as a call in each. */
function inPackages(text: string, read: Read, list: List): string | null {
  const [own = "", ...flags] = text.split(/(?= -- )/);
  const choices = /^p?npm /.test(text) ? [...own.matchAll(PACKAGE_CHOICE)] : [];
  if (choices.length === 0) return null;
  const call = own.replace(PACKAGE_CHOICE, "").replace(" --if-present", "") + flags.join("");
  const named = choices.flatMap(([, name]) => name?.replace(/^["']?(?:\.\/)?|["']$/g, "") ?? []);
  const isChosen = (folder: string, manifest: Manifest): boolean =>
    scriptOf(manifest, PACKAGE_SCRIPT.exec(call)?.[1] ?? "") !== "" &&
    (named.length === 0 || named.some((name) => name === folder || name === manifest.name));
  return workspaceFolders(read, list)
    .filter((folder) => isChosen(folder, manifestIn(folder, read)))
    .map((folder) => `(cd ${pathWord(folder)} && ${call})`)
    .join("; ");
}

function bodyOf(text: string, read: Read): string | null {
  const line = text.replace(/^(?:\w+=\S* +)+/, "");
  const [, script, flags = ""] = PACKAGE_SCRIPT.exec(line) ?? [];
  if (script) return packageScript(script === "t" ? "test" : script, flags, manifestIn(".", read));
  const targets = /^make(?: +-[sj]\d*)*((?: +\w[\w.-]*)+)$/.exec(line)?.[1];
  if (targets) return recipes(targets.trim().split(/ +/), read("Makefile") ?? "");
  const [, options = "", named, direct] = SHELL_SCRIPT.exec(line) ?? [];
  const source = named || direct ? read(named ?? direct ?? "") : null;
  if (source === null || (direct && !/^#!.*sh\b/.test(source))) return null;
  const joined = source.replace(/\\\r?\n/g, " ");
  const lines = joined.split(/\r?\n/).filter((each) => !/^\s*(?:#|$)/.test(each));
  return lines.join(options.includes("e") || /^(?:\s*set|#!\S+) -\w*e/m.test(source) ? " && " : "; ");
}

function packageScript(name: string, flags: string, manifest: Manifest): string | null {
  const [before, script, after] = [`pre${name}`, name, `post${name}`].map((each) => inSequence(manifest, each));
  return script ? [before, script + flags, after].filter(Boolean).join(" && ") : null;
}

function recipes(targets: string[], makefile: string): string | null {
  const { rules } = parseMakefile(makefile);
  const parts = targets
    .flatMap((target) => rules.filter((rule) => rule.targets.includes(target)))
    .flatMap(({ needs, recipe }) => [
      ...needs.filter((need) => /^\w[\w.-]*$/.test(need)).map((need) => `make ${need}`),
      ...recipe.map((line) => line.trim().replace(/^@?-(.*)/, "$1 || true")).filter(Boolean),
    ]);
  return parts.length > 0 ? parts.join(" && ") : null;
}
