import type { AnyNode, Identifier, Program } from "acorn";
import { ancestor } from "acorn-walk";
import { isFunction } from "./syntax.ts";

export interface Binding {
  id: Identifier;
  /** What declares it: a declarator, a function (for its name or a parameter), a class or a catch clause. */
  owner: AnyNode;
  reads: Identifier[];
  reassigned: boolean;
}

const PATTERN = /Pattern$|^RestElement$/;
const BLOCK = /^(?:Program|BlockStatement|StaticBlock|SwitchStatement|For(?:In|Of)?Statement)$/;

/** Ties each name to its declaration. A global has no entry. */
export function bindNames(program: Program): Map<Identifier, Binding> {
  const scopes = new Map<AnyNode, Map<string, Binding>>();
  const bindings = new Map<Identifier, Binding>();
  const uses: { id: Identifier; around: AnyNode[]; writes: boolean }[] = [];
  const outwards = (path: unknown[]): AnyNode[] => (path as AnyNode[]).slice(0, -1).reverse();

  ancestor(program, {
    Identifier: (id, _, path) => uses.push({ id, around: outwards(path), writes: false }),
    Pattern(id, _, path) {
      if (id.type !== "Identifier") return;
      const around = outwards(path).filter(({ type }) => !PATTERN.test(type));
      const scope = scopeOf(id, around);
      if (!scope) return void uses.push({ id, around, writes: true });
      const names = scopes.get(scope) ?? new Map<string, Binding>();
      const binding = names.get(id.name) ?? { id, owner: around[0] as AnyNode, reads: [], reassigned: false };
      binding.reassigned = binding.id !== id;
      scopes.set(scope, names.set(id.name, binding));
      bindings.set(id, binding);
    },
  });

  // Afterwards, because a function may use a name that is declared below it.
  for (const { id, around, writes } of uses) {
    const binding = around.map((scope) => scopes.get(scope)?.get(id.name)).find(Boolean);
    if (!binding) continue;
    bindings.set(id, binding);
    if (writes) binding.reassigned = true;
    else binding.reads.push(id);
  }
  return bindings;
}

/** Undefined when the name is assigned to, and not declared. */
function scopeOf(id: Identifier, [owner, ...around]: AnyNode[]): AnyNode | undefined {
  const block = around.find(({ type }) => BLOCK.test(type));
  if (owner?.type === "VariableDeclarator") {
    const hoisted = around[0]?.type === "VariableDeclaration" && around[0].kind === "var";
    return hoisted ? (around.find(isFunction) ?? around.at(-1)) : block;
  }
  if ((owner?.type === "FunctionDeclaration" || owner?.type === "ClassDeclaration") && owner.id === id) return block;
  return isFunction(owner) || owner?.type === "CatchClause" || owner?.type === "ClassExpression" ? owner : undefined;
}
