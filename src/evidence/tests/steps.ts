// What a test command runs, once its npm scripts, make targets and shell scripts are spelt out.
import { posix } from "node:path";
import { parseJson } from "../../protocol/or-null.ts";
import { parseMakefile } from "../project/makefile.ts";

/** A file of the project, or null if there is none. */
export type Read = (path: string) => string | null;

export interface Step {
  text: string;
  /** What follows it: `&&`, `||`, `;`, a line end, or nothing. */
  joint: string;
  /** The folder that it runs in, from the project's root. */
  cwd: string;
}

const DEEPEST = 4;
const PACKAGE_SCRIPT = /^(?:npm|pnpm|yarn)(?: +-\S+)* +(?:run(?:-script)? +(?:-\S+ +)*)?([\w:.-]+)(?: +--(?= ))?(.*)$/s;
const SHELL_SCRIPT = /^(?:(?:ba)?sh +((?:-\w+ +)*)([^\s-]\S*)|(\.\/\S+))/;
/** Steps that check nothing. */
const IDLE = /^(?:$|#|[})]|(?:echo|printf|true|exit|cd|rm|set|export|fi|done|esac)\b|\w+=\S*$)/;

const RUNNER =
  /(?:^|[\s/\\({])(?:_?mocha|jest|vitest|ava|tap|py\.?test|unittest|--test|(?:go|cargo|manage\.py|django|django-admin|react-scripts) +test|(?:mvn|gradle)w? .*\b(?:test|verify|check))(?:\.[cm]?js)?(?![\w./-])/i;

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

export function stepsOf(command: string, read: Read, start = ".", depth = 0): Step[] {
  let cwd = start;
  return splitCommand(command).flatMap(({ text: raw, joint }) => {
    const text = raw.replace(/^[\s(@]+/, "").trim();
    cwd = posix.join(cwd, /^cd +([\w./-]+)$/.exec(text)?.[1] ?? ".");
    const body = depth < DEEPEST ? bodyOf(text, (path) => read(posix.join(cwd, path))) : null;
    if (body === null) return IDLE.test(text) ? [] : [{ text, joint, cwd }];
    const inner = stepsOf(body, read, cwd, depth + 1);
    return inner.map((step, at) => (at === inner.length - 1 ? { ...step, joint } : step));
  });
}

function bodyOf(text: string, read: Read): string | null {
  const line = text.replace(/^(?:\w+=\S* +)+/, "");
  const [, script, flags = ""] = PACKAGE_SCRIPT.exec(line) ?? [];
  if (script) return packageScript(script === "t" ? "test" : script, flags, read("package.json"));
  const targets = /^make(?: +-[sj]\d*)*((?: +\w[\w.-]*)+)$/.exec(line)?.[1];
  if (targets) return recipes(targets.trim().split(/ +/), read("Makefile") ?? "");
  const [, options = "", named, direct] = SHELL_SCRIPT.exec(line) ?? [];
  const source = named || direct ? read(named ?? direct ?? "") : null;
  if (source === null || (direct && !/^#!.*sh\b/.test(source))) return null;
  const joined = source.replace(/\\\r?\n/g, " ");
  const lines = joined.split(/\r?\n/).filter((each) => !/^\s*(?:#|$)/.test(each));
  return lines.join(options.includes("e") || /^(?:\s*set|#!\S+) -\w*e/m.test(source) ? " && " : "; ");
}

function packageScript(name: string, flags: string, manifest: string | null): string | null {
  const scripts = parseJson<{ scripts?: Record<string, unknown> }>(manifest ?? "")?.scripts;
  if (typeof scripts?.[name] !== "string") return null;
  return [scripts[`pre${name}`], scripts[name] + flags, scripts[`post${name}`]].filter(Boolean).join(" && ");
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
