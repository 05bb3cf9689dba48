import type { AnyNode } from "acorn";
import type { Report } from "../rule.ts";
import type { NodeOf, Script } from "../script.ts";
import { keyOf } from "../syntax.ts";

const SHAPE = 'export const meta = { name: "…", description: "…" }';

/** The host reads `meta` from the text, without running the script. */
export function checkMeta({ program }: Script, report: Report): void {
  const declared = program.body
    .map((node) => (node.type === "ExportNamedDeclaration" ? node.declaration : null))
    .flatMap((node) => (node?.type === "VariableDeclaration" && node.kind === "const" ? node.declarations : []))
    .find(({ id }) => id.type === "Identifier" && id.name === "meta");
  if (!declared?.init) report("meta-missing", [program], `There is no meta. Begin the script with: ${SHAPE}`);
  else if (declared.init.type !== "ObjectExpression")
    report("meta-not-object", [declared.init], `meta is not an object literal. Write: ${SHAPE}`);
  else {
    if (declared.end > (program.body[0]?.end ?? 0))
      report("meta-missing", [declared], "The host looks for meta only in the first statement. Move it up.");
    const computed = computedParts(declared.init);
    const absent = computed.length > 0 ? [] : absentFields(declared.init);
    if (absent.length > 0) report("meta-missing", [declared], `meta has no ${absent.join(" or ")}. Write: ${SHAPE}`);
    const message = "This part of meta is computed, and the host reads meta without running it. Write the value out.";
    report("meta-not-literal", computed, message);
  }
}

function absentFields({ properties }: NodeOf<"ObjectExpression">): string[] {
  const isText = (node: AnyNode) =>
    node.type === "TemplateLiteral" || (node.type === "Literal" && typeof node.value === "string" && node.value !== "");
  return ["name", "description"].filter(
    (key) => !properties.some((each) => each.type === "Property" && keyOf(each) === key && isText(each.value)),
  );
}

function computedParts(node: AnyNode): AnyNode[] {
  switch (node.type) {
    case "Literal":
      return [];
    case "TemplateLiteral":
      return node.expressions.length === 0 ? [] : [node];
    case "UnaryExpression":
      return node.operator === "-" && node.argument.type === "Literal" ? [] : [node];
    case "ArrayExpression":
      return node.elements.flatMap((element) => (element ? computedParts(element) : [node]));
    case "ObjectExpression":
      return node.properties.flatMap(computedParts);
    case "Property":
      return node.computed ? [node] : computedParts(node.value);
    default:
      return [node];
  }
}
