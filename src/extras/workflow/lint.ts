import { type Report, type RuleName, SEVERITIES } from "./rule.ts";
import { checkPipelines, checkTimeouts } from "./rules/barriers.ts";
import { checkMeta } from "./rules/meta.ts";
import { checkNulls } from "./rules/nulls.ts";
import { checkReplay, checkSandbox } from "./rules/sandbox.ts";
import { checkSchemas } from "./rules/schema.ts";
import { checkArgs, checkBudget } from "./rules/unguarded.ts";
import { Script } from "./script.ts";

export interface Finding {
  /** Both start at 1. */
  line: number;
  column: number;
  severity: "error" | "warning";
  rule: RuleName | "syntax-error";
  message: string;
}

const ERRORS = [checkMeta, checkReplay, checkSandbox];
const WARNINGS = [checkArgs, checkSchemas, checkNulls, checkTimeouts, checkPipelines, checkBudget];

export function lintScript(text: string): Finding[] {
  let script: Script;
  try {
    script = new Script(text);
  } catch (error) {
    // A RangeError is nesting too deep to walk.
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
    const cause = error.message.replace(/ \(\d+:\d+\)$/, "");
    return [unparsed(`${cause}. A workflow is plain JavaScript.`, (error as { loc?: Position }).loc)];
  }
  const findings: Finding[] = [];
  const report: Report = (rule, nodes, message) => {
    for (const { loc } of nodes) findings.push({ ...placeOf(loc?.start), severity: SEVERITIES[rule], rule, message });
  };
  for (const check of [...ERRORS, ...WARNINGS]) check(script, report);
  return findings.sort((a, b) => a.line - b.line || a.column - b.column);
}

export function unparsed(cause: string, at?: Position): Finding {
  return { ...placeOf(at), severity: "error", rule: "syntax-error", message: `${cause} No rule was checked.` };
}

type Position = { line: number; column: number };

function placeOf({ line, column }: Position = { line: 1, column: 0 }): Position {
  return { line, column: column + 1 };
}
