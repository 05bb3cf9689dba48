import type { AnyNode } from "acorn";
import { callsOf, globalName } from "../globals.ts";
import type { Report } from "../rule.ts";
import type { Script } from "../script.ts";
import { keyOf } from "../syntax.ts";
import { valuesOf } from "../values.ts";

export function checkSchemas(script: Script, report: Report): void {
  report(
    "agent-schema",
    callsOf(script, "agent").filter(
      ({ arguments: [prompt, options] }) => prompt?.type !== "SpreadElement" && lacksSchema(script, options, []),
    ),
    "This agent has no schema, so its result is free text. Pass one: agent(prompt, { schema }).",
  );
}

/** False for options that only running the script would reveal. */
function lacksSchema(script: Script, options: AnyNode | undefined, spreading: AnyNode[]): boolean {
  if (options && (spreading.includes(options) || getsSchemaLater(script, options))) return false;
  const isNothing = (node: AnyNode | undefined): boolean =>
    !node || node.type === "Literal" || globalName(script, node) === "undefined";
  return valuesOf(script, options).some((value) => {
    if (!options || value?.type !== "ObjectExpression") return isNothing(value);
    return value.properties.every((property) => {
      if (property.type === "SpreadElement") return lacksSchema(script, property.argument, [...spreading, options]);
      const key = keyOf(property);
      return key === "schema" ? valuesOf(script, property.value).some(isNothing) : key !== null;
    });
  });
}

function getsSchemaLater(script: Script, options: AnyNode): boolean {
  return (script.bindingOf(options)?.reads ?? []).some((read) => {
    const [, member, holder] = script.outwards(read);
    return member?.type === "MemberExpression" && keyOf(member) === "schema" && holder?.type === "AssignmentExpression";
  });
}
