import { SEPARATOR, type TestCase } from "./report.ts";

export type Named = Pick<TestCase, "id" | "name" | "joined" | "aliases">;

const MOST_REMEMBERED = 10_000;
/** Each planned name is compared with each test, so the same few are folded over and over. */
const folded = new Map<string, string>();

/** Runners and plans differ in how they join names, and Go turns spaces into underscores. */
function fold(name: string): string {
  const known = folded.get(name);
  if (known !== undefined) return known;
  const words = name
    .normalize("NFC")
    .split(/ [>›] |::|\//)
    .map((part) => part.trim().replace(/[\s_]+/g, " "))
    .join(" ");
  if (folded.size >= MOST_REMEMBERED) folded.clear();
  folded.set(name, words);
  return words;
}

/**
 * Whether a plan's name means this test: its own name, with any of the suites or the file before it, or a suite or
 * parametrised test that it belongs to. A mere part of a name is no match, unless the report does not show where the
 * suites end.
 */
export function matches(test: Named, plannedName: string): boolean {
  const planned = plannedName.trim();
  if (planned === "") return false;
  if (planned === test.id || planned === test.name) return true;
  if (test.aliases?.some((alias) => contains(alias, planned) || contains(alias, asCode(planned)))) return true;
  // node:test's report names no files, so a file in the plan cannot be compared.
  const inFile = /^\S+\.[cm]?[jt]sx?(?: [>›] |::|: )(.+)$/s.exec(planned)?.[1];
  if (test.joined) return endsWith(test.name, inFile ?? planned);
  // Mocha's ids are bare titles.
  const full = test.name.length > test.id.length ? test.name : test.id;
  if (inFile && full === test.name && contains(full, inFile)) return true;
  // Mocha's XML and RSpec join the suites by spaces, so the last words of those may come before the whole title.
  const title = test.name.split(SEPARATOR).at(-1) ?? "";
  if (endsWith(full, planned) && endsWith(planned, title)) return true;
  // pytest's report spells tests/test_a.py::TestB as tests.test_a.TestB, and unittest prints test_c (test_a.TestB).
  const dotted = planned.replace(/\.py(?=::| > |$)/, "").replace(/^(\w+) \(([\w.]+?)(?:\.\1)?\)$/, "$2.$1");
  return [full, full.replace(/\[.*\]$/s, "")].some((id) => {
    const [scope = "", ...rest] = id.split(SEPARATOR);
    const undotted = rest.length > 0 && /^[\w.]+$/.test(scope) ? [...scope.split("."), ...rest].join(SEPARATOR) : id;
    return (
      contains(id, planned) ||
      [dotted, dotted.replaceAll(".", SEPARATOR)].some((spelling) => contains(undotted, spelling))
    );
  });
}

const endsWith = (name: string, words: string): boolean => ` ${fold(name)}`.endsWith(` ${fold(words)}`);

/** `a.B#c()` and `A\B::c` as an alias has them. */
function asCode(planned: string): string {
  return planned.replace(/\(\)$/, "").replace(/(?<=\w)(?:[.#$+\\]|::)(?=\w)/g, SEPARATOR);
}

/** A test's name as its file has it: without its suites or its parameters. */
export function titleOf(name: string): string {
  return (name.split(SEPARATOR).at(-1) ?? name).replace(/\[.*\]$/s, "");
}

/** The planned parts are consecutive parts of the id, or those joined by spaces, as Jest prints them. */
function contains(id: string, planned: string): boolean {
  const wanted = fold(planned);
  const parts = id.split(SEPARATOR).map(fold);
  return parts.some((_, from) => parts.some((_, to) => to >= from && parts.slice(from, to + 1).join(" ") === wanted));
}
