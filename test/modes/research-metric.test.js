import assert from "node:assert/strict";
import { test } from "node:test";
import { judgeMetric, Metric, readMetric, readMetrics } from "../../modes/research/metric.ts";

const metric = { name: "ratio", meaning: "a over b", comparison: ">=", threshold: 2, runs: 3 };
const verdict = (values, change) =>
  judgeMetric({ ...metric, ...change }, readMetrics("ratio", values.map((value) => `METRIC ratio=${value}`).join("\n")))
    .verdict;

test("a value is read through colour, CRLF, units and a decimal comma", () => {
  for (const [text, value] of [
    ["1.5", 1.5],
    [" -2e-3", -0.002],
    ["1,5", 1.5],
    ["0,125", 0.125],
    ["12 ms", 12],
    ["0", 0],
  ])
    assert.deepEqual(readMetric("ratio", `METRIC ratio_b=9\r\n\x1b[32mMETRIC ratio=${text}\x1b[0m\r\n`), { value });
});

test("a value that is absent, ambiguous or given twice is no value", () => {
  for (const text of ["", "NaN", "1e999", "1,500", "1 500", "1.2.3", "1\nMETRIC ratio=3"])
    assert.equal(readMetric("ratio", `METRIC ratio=${text}`).value, null, text);
  assert.match(readMetric("ratio", "+ echo METRIC ratio=3").problem, /no line/);
});

test("only a full set of agreeing runs verifies or refutes", () => {
  assert.equal(verdict([2, 3, 4]), "verified");
  assert.equal(verdict([1, 0, 1.9]), "refuted");
  for (const values of [[2, 3, 1], [2, 3], [2, 3, "NaN"], []]) assert.equal(verdict(values), "inconclusive");
});

test("each comparison treats the threshold as its sign says", () => {
  const holding = (value) =>
    [">", ">=", "<", "<=", "==", "!="].filter(
      (comparison) => verdict([value, value, value], { comparison }) === "verified",
    );
  assert.deepEqual([1, 2, 3].map(holding), [
    ["<", "<=", "!="],
    [">=", "<=", "=="],
    [">", ">=", "!="],
  ]);
});

test("a metric needs a one-word name and more than one run", () => {
  assert.deepEqual(
    [{}, { name: "a b" }, { runs: 1 }].map((change) => Metric.safeParse({ ...metric, ...change }).success),
    [true, false, false],
  );
});
