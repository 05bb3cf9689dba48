import type { AnyNode } from "acorn";
import type { Script } from "./script.ts";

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

export interface Breach {
  rule: RuleName;
  node: AnyNode;
  message: string;
}

export type Rule = (script: Script) => Breach[];

export function breaches(rule: RuleName, nodes: AnyNode[], message: string): Breach[] {
  return nodes.map((node) => ({ rule, node, message }));
}
