// A row of a parametrised test has its values or its place in its id, so the id changes when the table does.
import { matches } from "./names.ts";
import { SEPARATOR, type TestCase } from "./report.ts";

/** `owed` without the rows that a new, passing row of the same table has replaced, one for one. */
export function withoutChangedRows(
  owed: TestCase[],
  earlier: TestCase[],
  now: TestCase[],
  names: readonly string[],
): TestCase[] {
  const oldIds = new Set(earlier.map(({ id }) => id));
  const ids = new Set(now.map(({ id }) => id));
  const spare = new Map<string | null, string[]>();
  for (const test of now) {
    if (test.status !== "passed" || oldIds.has(test.id)) continue;
    // Any test may look like a subtest or have a number in its title, so those are rows only where the plan names them.
    const table = names.some((name) => matches(test, name)) ? tableOf(test.id, ids) : bracketedTable(test.id);
    if (table) spare.set(table, [...(spare.get(table) ?? []), test.id]);
  }
  const withoutReplaced = (tests: TestCase[], fits: (old: string, row: string) => boolean): TestCase[] =>
    tests.filter(({ id }) => {
      const rows = (!ids.has(id) && spare.get(tableOf(id, ids))) || [];
      const at = rows.findIndex((row) => fits(id, row));
      if (at >= 0) rows.splice(at, 1);
      return at < 0;
    });
  // Rows with the same first value pair off first, so that the one which is left is the one that was dropped.
  const start = (id: string): string | undefined => /^.*?\[\w*/s.exec(id)?.[0];
  const unlike = withoutReplaced(owed, (old, row) => start(old) === start(row));
  return withoutReplaced(unlike, () => true);
}

function bracketedTable(id: string): string | null {
  const open = id.endsWith("]") ? id.indexOf("[", 1) : -1;
  return open > 0 ? id.slice(0, open) : null;
}

/** What the rows of one table share. A row is `test[values]`, a subtest, or a title with a number or a quoted value. */
function tableOf(id: string, ids: Set<string>): string | null {
  const cut = Math.max(id.lastIndexOf(SEPARATOR), 0);
  const [parent, title] = [id.slice(0, cut), id.slice(cut)];
  // Jest and its like format values into a title. Its first value must stay, or it is another test.
  const [start] = /^.*?(?:\d+|"[^"]*"|'[^']*')/s.exec(title) ?? [];
  return bracketedTable(id) ?? (cut > 0 && ids.has(parent) ? parent : start ? parent + start : null);
}
