import { type Rule, type RuleName, SEVERITIES } from "./rule.ts";
import { args } from "./rules/args.ts";
import { budget } from "./rules/budget.ts";
import { meta } from "./rules/meta.ts";
import { nulls } from "./rules/nulls.ts";
import { pipeline } from "./rules/pipeline.ts";
import { replay } from "./rules/replay.ts";
import { sandbox } from "./rules/sandbox.ts";
import { schema } from "./rules/schema.ts";
import { timeout } from "./rules/timeout.ts";
import { Script } from "./script.ts";

export interface Finding {
  /** Both start at 1. */
  line: number;
  column: number;
  severity: "error" | "warning";
  rule: RuleName | "syntax-error";
  message: string;
}

const RULES: Rule[] = [meta, replay, sandbox, args, schema, nulls, timeout, pipeline, budget];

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
  return RULES.flatMap((rule) => rule(script))
    .map(({ rule, node, message }) => ({ ...placeOf(node.loc?.start), severity: SEVERITIES[rule], rule, message }))
    .sort((a, b) => a.line - b.line || a.column - b.column);
}

export function unparsed(cause: string, at?: Position): Finding {
  return { ...placeOf(at), severity: "error", rule: "syntax-error", message: `${cause} No rule was checked.` };
}

type Position = { line: number; column: number };

function placeOf({ line, column }: Position = { line: 1, column: 0 }): Position {
  return { line, column: column + 1 };
}
