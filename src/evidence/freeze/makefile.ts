import { testScripts } from "./scripts.ts";
import { isTestMaterial } from "./test-files.ts";

type Entry = [name: string, value: string];

interface Makefile {
  /** Every value that each variable is given, wherever and however. */
  variables: Map<string, string[]>;
  rules: { targets: string[]; needs: string[]; recipe: string[] }[];
  /** Lines that can change what any recipe does. */
  directives: string[];
}

const ASSIGNMENT = /^(?:(?:export|override|private)\s+)*([^\s:=?+!]+)\s*((?:[:?+!]|::)?=.*)$/;
const DEFINITION = /^(?:override )?define +(\S+).*\n([\s\S]*?)^endef/gm;
const DIRECTIVE =
  /^(?:-?s?include|export|unexport|ifn?(?:eq|def)|else|endif|\.(?:IGNORE|ONESHELL|DEFAULT|RECIPEPREFIX)\w*|\.?SHELL\w*|MAKEFLAGS|\.DEFAULT_GOAL)\b|^\$\(eval /;
const SOURCE_FILE = /\.(?:[chsoaf]|cc|[ch]pp|cxx|f90|go|rs|java)$/;

/**
 * What decides how a Makefile runs the tests: the recipes that the commands reach, the variables in them, and the
 * directives. A file with no such recipe may be included by one that has, so all its variables count.
 */
export function makeSettings(text: string, commands: string[], isIncluded: boolean): Entry[] {
  const { variables, rules, directives } = parse(text);
  const expand = (word: string): string[] =>
    word.includes("$")
      ? namesIn(word).flatMap(
          (name) =>
            variables
              .get(name)
              ?.join(" ")
              .match(/[\w./%-]+/g) ?? [],
        )
      : [word];
  const bodies = new Map<string, string[]>();
  const targets = new Set(rules.flatMap((rule) => rule.targets.flatMap(expand)));
  for (const { targets: own, needs, recipe } of rules) {
    // Prerequisites grow with the code, but one of them may be what runs the tests.
    const runners = needs
      .flatMap(expand)
      .filter((need) => targets.has(need) && (recipe.length === 0 || /test|check/.test(need)));
    const body = [...runners.map((need) => `make ${need}`), ...recipe];
    for (const target of own.flatMap(expand)) bodies.set(target, [...(bodies.get(target) ?? []), ...body]);
  }
  const goal = [...targets].find((target) => !/^\.|%/.test(target));
  const calls = commands.map((command) => command.replace(/\bmake(?=(?: +-\S+)* *(?:$|[&|;]))/g, `make ${goal}`));
  const scripts = Object.fromEntries([...bodies].map(([target, lines]) => [target, lines.join("\n")]));
  const reached = testScripts(scripts, calls);
  if (reached.length === 0 && !isIncluded) return [];

  const used = new Set(isIncluded ? variables.keys() : [...reached.flat(), ...directives].flatMap(namesIn));
  for (const name of used) for (const next of namesIn(variables.get(name)?.join(" ") ?? "")) used.add(next);
  const entries: Entry[] = [
    ...reached.map(([target, body]): Entry => [`targets.${target}`, body]),
    ...[...used].map((name): Entry => [`variables.${name}`, variables.get(name)?.join("\n") ?? ""]),
    ["directives", directives.join("\n")],
  ];
  return entries.map(([name, value]) => [name, withoutSources(value)]);
}

function parse(text: string): Makefile {
  const file: Makefile = { variables: new Map(), rules: [], directives: [] };
  const assign = (name = "", value = ""): void => {
    file.variables.set(name, [...(file.variables.get(name) ?? []), value]);
  };
  for (const [, name, body] of text.matchAll(DEFINITION)) assign(name, body);
  for (const line of text.replace(DEFINITION, "").replaceAll("\\\n", " ").split("\n")) {
    if (line.startsWith("\t")) file.rules.at(-1)?.recipe.push(line.trim());
    const code = line.replace(/(?<!\\)#.*/, "").trim();
    if (line.startsWith("\t") || !code) continue;
    if (DIRECTIVE.test(code)) file.directives.push(code);
    const [, targets = "", rest = ""] = /^((?:\$[({][^)}]*[)}]|[^:=])+)::?(?![:=])(.*)$/.exec(code) ?? [];
    const assignment = ASSIGNMENT.exec(code) ?? ASSIGNMENT.exec(rest.trim());
    if (assignment) assign(assignment[1], targets + assignment[2]);
    else if (targets) {
      const [needs = "", ...recipe] = rest.split(";");
      file.rules.push({ targets: targets.trim().split(/\s+/), needs: needs.trim().split(/\s+/), recipe });
    }
  }
  return file;
}

function namesIn(text: string): string[] {
  return [...text.matchAll(/\$[({](?:call +)?([\w.-]+)/g)].map(([, name]) => name ?? "");
}

/** A recipe that compiles the tests must be able to gain a source file. */
function withoutSources(text: string): string {
  const words = text
    .split(/[ \t]+/)
    .filter((word) => !SOURCE_FILE.test(word) || /^-/.test(word) || isTestMaterial(word));
  return words.join(" ").trim();
}
