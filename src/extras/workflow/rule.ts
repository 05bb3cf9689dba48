import type { AnyNode } from "acorn";

export const SEVERITIES = {
  "no-date-now": "error",
  "no-math-random": "error",
  "no-argless-new-date": "error",
  "meta-missing": "error",
  "meta-not-object": "error",
  "meta-not-literal": "error",
  "sandbox-forbidden": "error",
  "args-unguarded": "warning",
  "agent-schema": "warning",
  "parallel-filter-boolean": "warning",
  "barrier-without-timeout": "warning",
  "prefer-pipeline": "warning",
  "budget-loop-unguarded": "warning",
} as const;

export type RuleName = keyof typeof SEVERITIES;

/** Takes the places that break a rule, which may be none. */
export type Report = (rule: RuleName, nodes: AnyNode[], message: string) => void;
