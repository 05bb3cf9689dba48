import { type AnyNode, type Identifier, type Program, parse } from "acorn";
import { fullAncestor } from "acorn-walk";
import { type Binding, bindNames } from "./scope.ts";

export type NodeOf<Type extends AnyNode["type"]> = Extract<AnyNode, { type: Type }>;

/** A workflow's syntax tree, with each node's parent and each name's declaration. */
export class Script {
  readonly program: Program;
  readonly nodes: AnyNode[] = [];
  private readonly parents = new Map<AnyNode, AnyNode | undefined>();
  private readonly bindings: Map<Identifier, Binding>;

  /** Throws acorn's SyntaxError. */
  constructor(text: string) {
    this.program = parse(text, {
      ecmaVersion: "latest",
      sourceType: "module",
      allowReturnOutsideFunction: true,
      locations: true,
    });
    fullAncestor(this.program, (node, _, path) => {
      this.nodes.push(node as AnyNode);
      this.parents.set(node as AnyNode, path.at(-2) as AnyNode | undefined);
    });
    this.bindings = bindNames(this.program);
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
    return node?.type === "Identifier" ? this.bindings.get(node) : undefined;
  }
}
