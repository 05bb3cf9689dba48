// What a workflow's sandbox lacks.
import type { AnyNode } from "acorn";
import { callsOf, mentionsOf } from "../globals.ts";
import type { Report } from "../rule.ts";
import type { Script } from "../script.ts";

const NO_CLOCK = "reads the clock, which a workflow may not. Pass the time in args.";
const NO_RANDOM = "Math.random is not available in a workflow. Vary by the item's index, or pass a seed in args.";

/** A resume replays an agent's result only for the same prompt, so the host bans what differs between runs. */
export function checkReplay(script: Script, report: Report): void {
  // Without `new`, Date ignores its arguments.
  const clocks = callsOf(script, "Date").filter(
    (call) => call.type === "CallExpression" || call.arguments.length === 0,
  );
  report("no-date-now", mentionsOf(script, "Date.now"), `Date.now ${NO_CLOCK}`);
  report("no-argless-new-date", clocks, `Date() or new Date() ${NO_CLOCK}`);
  report("no-math-random", mentionsOf(script, "Math.random"), NO_RANDOM);
}

export function checkSandbox(script: Script, report: Report): void {
  const forbid = (what: string, nodes: AnyNode[], instead: string) =>
    report("sandbox-forbidden", nodes, `A workflow has no ${what}. ${instead}`);
  const used = (name: string) =>
    mentionsOf(script, name).filter((node) => {
      const parent = script.parentOf(node);
      return parent?.type !== "UnaryExpression" || parent.operator !== "typeof";
    });
  const imports = [
    ...script.all("ImportDeclaration", "ImportExpression", "ExportAllDeclaration"),
    ...script.all("ExportNamedDeclaration").filter(({ source }) => source),
    ...script.all("MetaProperty").filter(({ meta }) => meta.name === "import"),
  ];
  const exports = script.all("ExportNamedDeclaration", "ExportDefaultDeclaration").filter((node) => {
    const first = node.declaration?.type === "VariableDeclaration" ? node.declaration.declarations[0]?.id : undefined;
    return !imports.some((other) => other === node) && !(first?.type === "Identifier" && first.name === "meta");
  });
  const oneFile = "Keep the code in this file, and have an agent read or write files.";
  forbid("import", imports, oneFile);
  forbid("export but meta", exports, "Run the code at the top level, and return the result.");
  forbid("require", used("require"), oneFile);
  forbid("process", used("process"), "Pass the value in args, or have an agent run the command.");
  forbid("eval", used("eval"), "Write the code out, or use JSON.parse for data.");
  forbid("Function constructor", callsOf(script, "Function"), "Write the function out.");
}
