import type { AnyNode } from "acorn";
import { callsOf, mentionsOf } from "../globals.ts";
import { breaches, type Rule } from "../rule.ts";

export const sandbox: Rule = (script) => {
  const forbid = (what: string, nodes: AnyNode[], instead: string) =>
    breaches("sandbox-forbidden", nodes, `A workflow has no ${what}. ${instead}`);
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
  return [
    ...forbid("import", imports, oneFile),
    ...forbid("export but meta", exports, "Run the code at the top level, and return the result."),
    ...forbid("require", used("require"), oneFile),
    ...forbid("process", used("process"), "Pass the value in args, or have an agent run the command."),
    ...forbid("eval", used("eval"), "Write the code out, or use JSON.parse for data."),
    ...forbid("Function constructor", callsOf(script, "Function"), "Write the function out."),
  ];
};
