// The scripts of a package.json and the recipes of a Makefile that run the tests.

import { isTestMaterial } from "../project/file-kinds.ts";
import { parseMakefile } from "../project/makefile.ts";

export type Entry = [name: string, value: string];

const SOURCE_FILE = /\.(?:[chsoaf]|cc|[ch]pp|cxx|f90|go|rs|java)$/;

/** The entries of a table of scripts that run tests: by their name, by a command that names them, or through another. */
export function testScripts(scripts: Record<string, string>, commands: string[]): Entry[] {
  const names = Object.keys(scripts);
  const calledBy = (text: string): string[] => {
    const calls = text.match(/\b(?:npm|pnpm|yarn|bun|g?make|MAKE|run-[sp]|npm-run-all|node --run)\b[^&|;\n]*/g) ?? [];
    const words = calls.flatMap((call) => call.split(/[\s"']+/)).map((word) => word.replace(/^npm:/, ""));
    const fits = (name: string, word: string): boolean =>
      word === name || (/^\w[\w:-]*\*+$/.test(word) && name.startsWith(word.replace(/\*+$/, "")));
    return names.filter((name) => words.some((word) => fits(name, word)));
  };
  const reached = new Set([...names.filter((name) => /^tests?(?:$|[:_-])/.test(name)), ...commands.flatMap(calledBy)]);
  for (const name of reached) {
    const hooks = [`pre${name}`, `post${name}`].filter((hook) => names.includes(hook));
    for (const next of [...hooks, ...calledBy(scripts[name] ?? "")]) reached.add(next);
  }
  return [...reached].map((name) => [name, scripts[name] ?? ""]);
}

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
