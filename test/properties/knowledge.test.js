import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { validateKnowledge } from "../../src/evidence/knowledge/validate.ts";
import { holds } from "./seeded.js";

const SIZE = 7;
const index = fc.nat(SIZE - 1);
const linesWith = (code, lines) =>
  validateKnowledge(lines.join("\n")).flatMap((finding) => (finding.code === code ? finding.line - 1 : []));
const ids = (numbers) => numbers.map((number) => `H${number}`).join(", ");

test("the loop check names exactly the entries that a plain search leads back to", (t) =>
  holds(
    t,
    300,
    fc.property(fc.array(fc.array(index, { maxLength: 2 }), { minLength: SIZE, maxLength: SIZE }), (edges) => {
      const looped = edges.flatMap((first, at) => {
        const reached = new Set(first);
        for (const node of reached) for (const next of edges[node]) reached.add(next);
        return reached.has(at) ? at : [];
      });
      const lines = edges.map((evidence, at) => `- [HYPOTHESIS: H${at}] claim | Evidence: ${ids(evidence)}`);
      assert.deepEqual(linesWith("CIRCULAR_REF", lines), looped);
    }),
  ));

test("a contradiction is registered exactly when one question names both sides, by id or by claim", (t) => {
  const rivals = fc.array(index, { minLength: SIZE, maxLength: SIZE });
  const questions = fc.array(fc.array(fc.tuple(index, fc.boolean()), { maxLength: 4 }), { maxLength: 4 });
  return holds(
    t,
    300,
    fc.property(rivals, questions, (against, asked) => {
      const lines = [
        ...against.map((rival, at) => `- [HYPOTHESIS: H${at}] claim ${at} holds | Contradicts: H${rival}`),
        ...asked.map(
          (named) => `- [OPEN] Is it ${named.map(([at, byId]) => (byId ? `H${at}` : `claim ${at} holds`))}?`,
        ),
      ];
      const together = (...pair) => asked.some((named) => pair.every((side) => named.some(([at]) => at === side)));
      const open = against.flatMap((rival, at) => (together(at, rival) ? [] : at));
      assert.deepEqual(linesWith("CONTRADICTION_UNREGISTERED", lines), open);
    }),
  );
});
