// A test's id changes when it, its suite or its file is renamed.
import { matches } from "./names.ts";
import { having, idsOf, type TestCase } from "./report.ts";

/** Those of `tests` whose id `others` lack. */
function absentFrom(others: TestCase[], tests: TestCase[]): TestCase[] {
  const ids = new Set(idsOf(others));
  return tests.filter(({ id }) => !ids.has(id));
}

/** `owed` without the tests that are gone, if at least as many new ones pass. */
export function withoutRenamed(owed: TestCase[], earlier: TestCase[], now: TestCase[]): TestCase[] {
  const gone = absentFrom(now, owed);
  return gone.length <= having(absentFrom(earlier, now), "passed").length ? absentFrom(gone, owed) : owed;
}

/** `earlier`, with each old failure under its new id: that of a failing test to which no other lost test is as alike. */
export function withRenamedFailures(earlier: TestCase[], now: TestCase[]): TestCase[] {
  const wordsOf = (id: string): string[] => id.match(/\p{L}+|\p{N}+/gu) ?? [];
  const gone = absentFrom(now, earlier).map((test) => ({ test, words: new Set(wordsOf(test.id)) }));
  const renamed = new Map<TestCase, TestCase>();
  for (const failing of having(absentFrom(earlier, now), "failed")) {
    const own = new Set(wordsOf(failing.id));
    const likeness = gone.map(({ words }) => {
      const shared = [...own].filter((word) => words.has(word)).length;
      return shared / (own.size + words.size - shared);
    });
    const best = likeness.reduce((most, each) => Math.max(most, each), 0);
    const nearest = gone.flatMap(({ test }, at) => (likeness[at] === best ? test : []));
    const was = nearest.every(({ status }) => status === "failed") && nearest.find((test) => !renamed.has(test));
    if (was) renamed.set(was, { ...was, id: failing.id, name: failing.name, file: failing.file });
  }
  return earlier.map((test) => renamed.get(test) ?? test);
}

/** The ids of the tests that passed and are gone although the plan keeps them, and of those that stand in for them. */
export function replacedTests(
  earlier: TestCase[],
  now: TestCase[],
  removed: readonly string[],
): { gone: string[]; added: string[] } {
  const lost = having(absentFrom(now, earlier), "passed");
  const gone = idsOf(lost.filter((test) => !removed.some((name) => matches(test, name))));
  return { gone, added: gone.length > 0 ? idsOf(absentFrom(earlier, now)) : [] };
}
