// A row of a parametrised test has its values in its id, so the id changes when the plan changes a value.
import { matches } from "./names.ts";
import { SEPARATOR, type TestCase } from "./report.ts";

interface Row {
  /** The id of the test that it is a row of. */
  table: string;
  words: string[];
}

/** `owed` without the rows of planned tests that a new, passing and much alike row has replaced, one for one. */
export function withoutChangedRows(
  owed: TestCase[],
  earlier: TestCase[],
  now: TestCase[],
  names: readonly string[],
): TestCase[] {
  const oldIds = new Set(earlier.map(({ id }) => id));
  const ids = new Set(now.map(({ id }) => id));
  const added = now
    .filter((test) => test.status === "passed" && !oldIds.has(test.id) && names.some((name) => matches(test, name)))
    .flatMap((test) => rowOf(test, ids) ?? []);
  return owed.filter((test) => {
    const row = ids.has(test.id) ? null : rowOf(test, ids);
    const at = row ? added.findIndex((other) => isAlike(row, other)) : -1;
    if (at >= 0) added.splice(at, 1);
    return at < 0;
  });
}

/** A row is `test[values]`, a subtest of a test, or a title with a number or a quoted value in it. */
function rowOf({ id }: TestCase, ids: Set<string>): Row | null {
  const words = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const open = id.endsWith("]") ? id.indexOf("[", 1) : -1;
  if (open > 0) return { table: id.slice(0, open), words: words(id.slice(open)) };
  const cut = Math.max(id.lastIndexOf(SEPARATOR), 0);
  const [parent, title] = [id.slice(0, cut), id.slice(cut)];
  if (cut > 0 && ids.has(parent)) return { table: parent, words: words(title) };
  // Jest and its like format values into a title. Its first value must stay, or it is another test.
  const [start] = /^.*?(?:\d+|"[^"]*"|'[^']*')/s.exec(title) ?? [];
  return start ? { table: parent + start, words: words(title) } : null;
}

/** Of one table, and with the same first value or most of the same words. */
function isAlike(row: Row, other: Row): boolean {
  const shared = row.words.filter((word) => other.words.includes(word)).length;
  return row.table === other.table && (row.words[0] === other.words[0] || shared * 2 > row.words.length);
}
