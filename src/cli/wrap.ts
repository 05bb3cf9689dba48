const WIDEST = 100;
/** A table's row, or an indented line that is no item of a list: questions indent their commands. */
const LITERAL = /^(?: {4}|\t|\|| {2,}(?![-*>] |\d+[.)] )\S)/;
/** Code in backticks and a formula between dollar signs count as one word. */
const WORD = / *(?:`[^`]+`|\$\$[^$]+\$\$|\$[^\s$\d][^$]*(?<! )\$|[^ ])+/g;

/** Breaks prose between words, where a terminal would break inside them. Code, formulas and tables keep their lines. */
export function wrap(text: string, columns: number): string {
  const width = Math.min(columns, WIDEST);
  let fenced = false;
  return text
    .split("\n")
    .map((line) => {
      if (/^\s*(?:```|~~~|\$\$\s*$)/.test(line)) fenced = !fenced;
      return fenced || line.length <= width || LITERAL.test(line) ? line : wrapLine(line, width);
    })
    .join("\n");
}

function wrapLine(line: string, width: number): string {
  const [lead = ""] = /^ *(?:(?:[-*>]|\d+[.)]) +)?/.exec(line) ?? [];
  const indent = lead.replace(/[^>]/g, " ");
  const rows: string[] = [];
  let row = "";
  for (const word of line.slice(lead.length).match(WORD) ?? []) {
    if (row !== "" && lead.length + row.length + word.length > width) {
      rows.push(row);
      row = word.trimStart();
    } else row += word;
  }
  return lead + [...rows, row].join(`\n${indent}`);
}
