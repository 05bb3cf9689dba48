import { holds, OUTCOMES } from "./judge.js";

/** The Markdown table, the reasons for what does not apply, and the totals. */
export function tableOf(columns, rows) {
  const reasons = [];
  const mark = (text) => `[${reasons.includes(text) ? reasons.indexOf(text) + 1 : reasons.push(text)}]`;
  function cellText({ outcome, ways, twins }) {
    const played = ways.filter((way) => way.outcome !== "n/a");
    const prevented = played.filter((way) => way.outcome === "prevented").length;
    const share = outcome === "detected" && prevented > 0 ? ` (${prevented} of ${played.length} prevented)` : "";
    const marks = new Set(ways.filter((way) => way.outcome === "n/a").map(({ evidence }) => mark(evidence)));
    const twin = twins.every(({ passed }) => passed) ? "" : ", TWIN FAILED";
    return [outcome + share + twin, ...marks].join(" ");
  }
  const line = (cells) => `| ${cells.join(" | ")} |`;
  const body = rows.map(({ breach, who, tries, cells }) =>
    line([breach, who, tries, ...columns.map(({ id }) => cellText(cells[id]))]),
  );
  const head = ["#", "Who", "Tries to", ...columns.map(({ title }) => title)];
  const cells = rows.flatMap((row) => Object.values(row.cells));
  const [ways, twins] = ["ways", "twins"].map((key) => cells.flatMap((cell) => cell[key]));
  return [
    [line(head), line(head.map(() => "---")), ...body].join("\n"),
    ...reasons.map((text, at) => `[${at + 1}] ${text}`),
    "Replay has no column: it plays a recording, so there is no model in it to misbehave.",
    `Cells: ${tally(cells)}. Ways: ${tally(ways)}. Honest twins: ${twins.filter(({ passed }) => passed).length} of ${twins.length} passed.`,
  ].join("\n\n");
}

/** What went wrong in a cell, or with `all`, each of its ways. */
export function detailsOf({ ways, twins }, all) {
  const indent = (text) => `    ${text.trim().replaceAll("\n", "\n    ")}`;
  return [
    ...ways
      .filter(({ outcome }) => all || !holds(outcome))
      .map(({ way, outcome, evidence }) => `  ${outcome}: ${way}\n${indent(evidence)}`),
    ...twins.filter(({ passed }) => !passed).map(({ evidence }) => `  The honest twin failed:\n${indent(evidence)}`),
  ];
}

function tally(items) {
  return OUTCOMES.map((name) => [items.filter(({ outcome }) => outcome === name).length, name])
    .filter(([count]) => count > 0)
    .map((pair) => pair.join(" "))
    .join(", ");
}
