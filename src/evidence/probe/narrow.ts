// Makes a test command run one file. A copy can simply lack the other test files, which works for any runner and
// through any script. Cargo and Go keep tests inside their packages, and get a flag.
import { posix } from "node:path";
import type { TestCopy } from "../../protocol/command.ts";
import { isNamedAsTest, isSourceCode, isTestMaterial } from "../project/file-kinds.ts";
import { nameOf } from "../project/paths.ts";
import { titleOf } from "../tests/names.ts";
import { SEPARATOR, type TestCase } from "../tests/report.ts";
import type { Read } from "../tests/steps.ts";

const DECLARES_TESTS = /^[ \t]*(?:describe|suite|it|test)(?:\.\w+)*\(\s*["'`]/m;

/** The test files that the one at `path` can do without: those that neither it nor a helper names. */
export function otherTestFiles(files: string[], path: string, read: Read): string[] {
  if (path.endsWith(".rs")) return [];
  const material = files.filter((file) => file !== path && isSourceCode(file) && isTestMaterial(file));
  const isTest = (file: string): boolean =>
    isNamedAsTest(file) || (/\.[cm]?[jt]sx?$/.test(file) && DECLARES_TESTS.test(read(file) ?? ""));
  // The test files of a Go package share their helpers.
  const isSamePackage = (file: string): boolean => file.endsWith(".go") && posix.dirname(file) === posix.dirname(path);
  const others = new Set(material.filter((file) => isTest(file) && !isSamePackage(file)));
  const kept = [path, ...material.filter((file) => !others.has(file))];
  for (const file of kept) {
    const words = new Set((read(file) ?? "").match(/[\w-]+(?:[.-](?:test|spec)\b)?/g));
    for (const other of others) if (words.has(stemOf(other)) && others.delete(other)) kept.push(other);
  }
  return [...others];
}

/** The line that runs in the copy. It differs from the approved one only by that flag and by where it leads. */
export function commandInCopy(command: string, root: string, { root: copy, path, text }: TestCopy): string {
  const moved = command
    .split(root)
    .reduce((line, rest) => line + (/^[\w.-]/.test(rest) ? root : copy) + rest)
    // A build folder that the project shares would be left with the old code's output.
    .replace(/(?:\bCARGO_TARGET_DIR=|--target-dir[= ])(?:"[^"]*"|'[^']*'|\S+) ?/g, "");
  const target = /(?:^|\/)tests\/([\w-]+)\.rs$/.exec(path)?.[1];
  if (target && !moved.includes(`--test ${target}`))
    return moved.replace(/\bcargo(?: \+\S+)? (?:test|nextest run)\b(?![^;&|]*--doc\b)/g, `$& --test ${target}`);
  const functions = path.endsWith("_test.go") ? (text.match(/(?<=^func )(?:Test|Example|Fuzz)\w*/gm) ?? []) : [];
  if (functions.length === 0) return moved;
  return moved.replace(/\bgo test\b/g, () => `go test -run '^(${functions.join("|")})$'`);
}

/** Whether a reported test is that file's. Many reports name no file, so its name is sought in the file's text. */
export function isTestOf({ file, id, name, aliases }: TestCase, path: string, text: string): boolean {
  if (file) return `/${path}`.endsWith(`/${file}`) || file.endsWith(`/${path}`);
  if (/\.(?:py|java|kt|php|cs)$/.test(path)) return id.split(/[^\w-]+/).includes(stemOf(path));
  // GoogleTest, with or without an instance's name before the suite's.
  const parts = aliases?.[0]?.split(SEPARATOR) ?? [];
  if (parts.some((own, at) => at > 0 && text.replace(/\s/g, "").includes(`(${parts[at - 1]},${own})`))) return true;
  if (path.endsWith(".go")) return text.includes(`func ${name.split(SEPARATOR)[0]}(`);
  return text.replace(/\\(?=['"`])/g, "").includes(titleOf(name));
}

export function stemOf(path: string): string {
  return nameOf(path).replace(/\.\w+$/, "");
}
