import { parseMakefile } from "../project/makefile.ts";
import { testScripts } from "./scripts.ts";
import { isTestMaterial } from "./test-files.ts";

type Entry = [name: string, value: string];

const SOURCE_FILE = /\.(?:[chsoaf]|cc|[ch]pp|cxx|f90|go|rs|java)$/;

/**
 * What decides how a Makefile runs the tests: the recipes that the commands reach, the variables in them, and the
 * directives. A file with no such recipe may be included by one that has, so all its variables count.
 */
export function makeSettings(text: string, commands: string[], isIncluded: boolean): Entry[] {
  const { variables, rules, directives } = parseMakefile(text);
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
