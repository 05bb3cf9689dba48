import { type AnyNode, type Program, parse } from "acorn";
import { fullAncestor } from "acorn-walk";
import { analyze } from "eslint-scope";

export type NodeOf<Type extends AnyNode["type"]> = Extract<AnyNode, { type: Type }>;

interface Binding {
  id: AnyNode;
  /** What declares it: a declarator, a function (for its name or a parameter), a class, an import or a catch clause. */
  owner: AnyNode;
  reads: AnyNode[];
  reassigned: boolean;
}

/** A workflow's syntax tree, with each node's parent and each name's declaration. */
export class Script {
  readonly program: Program;
  readonly nodes: AnyNode[] = [];
  private readonly parents = new Map<AnyNode, AnyNode | undefined>();
  private readonly bindings = new Map<unknown, Binding>();

  /** Throws acorn's SyntaxError. */
  constructor(text: string) {
    this.program = parse(text, {
      ecmaVersion: "latest",
      sourceType: "module",
      allowReturnOutsideFunction: true,
      locations: true,
      ranges: true,
    });
    fullAncestor(this.program, (node, _, path) => {
      this.nodes.push(node as AnyNode);
      this.parents.set(node as AnyNode, path.at(-2) as AnyNode | undefined);
    });
    // acorn and eslint-scope each have their own types for the same tree.
    const { scopes } = analyze(this.program as never, { ecmaVersion: 2022, sourceType: "module", ignoreEval: true });
    for (const { defs, identifiers, references } of scopes.flatMap(({ variables }) => variables)) {
      const binding = {
        id: defs[0]?.name,
        owner: defs[0]?.node,
        reads: references.filter((each) => each.isReadOnly()).map(({ identifier }) => identifier),
        reassigned: defs.length > 1 || references.some((each) => each.isWrite() && !each.init),
      } as Binding;
      const names = [...identifiers, ...references.map(({ identifier }) => identifier)];
      // `arguments` has no declaration.
      if (defs.length > 0) for (const name of names) this.bindings.set(name, binding);
    }
  }

  all<Type extends AnyNode["type"]>(...types: Type[]): NodeOf<Type>[] {
    return this.nodes.filter((node): node is NodeOf<Type> => types.includes(node.type as Type));
  }

  parentOf(node: AnyNode): AnyNode | undefined {
    return this.parents.get(node);
  }

  /** The node, then what holds it, up to the program. */
  outwards(node: AnyNode): AnyNode[] {
    const path = [];
    for (let at: AnyNode | undefined = node; at; at = this.parentOf(at)) path.push(at);
    return path;
  }

  /** Undefined for a global, and for anything but a name. */
  bindingOf(node: AnyNode | null | undefined): Binding | undefined {
    return this.bindings.get(node);
  }
}
