// A user's prompts and documents: filling them in, and finding what in them can never be filled.
import Handlebars from "handlebars";
import * as z from "zod";
import type { Definition } from "../mode/define.ts";
import type { AnyStep } from "../mode/steps.ts";
import type { ModeSource } from "./folder.ts";
import { suggest } from "./nearest.ts";

const OPTIONS = { strict: true, noEscape: true, preventIndent: true, knownHelpersOnly: true };

export interface TemplateFault {
  line?: number;
  text: string;
}

/** What a step's template is filled in from. */
export interface Variables {
  definition: Definition;
  /** Whether `data` adds names that cannot be known beforehand. */
  hasData: boolean;
  /** The steps that may have a result when it is first filled in. */
  earlier: Set<string>;
}

export function rendererOf({ files, folder }: ModeSource): (path: string, data: object) => string {
  return (path, data) => {
    const text = files.get(path);
    if (text === undefined) throw new Error(missingTemplate(path, files));
    try {
      return Handlebars.compile(text, OPTIONS)(data);
    } catch (error) {
      // The fault may be that of a getter in the data.
      if (!(error instanceof Handlebars.Exception || error instanceof TypeError || isParseError(error))) throw error;
      const { line = 1, text: cause } = faultOf(error);
      const advice = "What may be absent needs {{#if …}} around it.";
      const message = /not defined in|of (?:undefined|null)/.test(cause)
        ? `${/^".*?"/.exec(cause)?.[0] ?? "Something that it names"} has no value. ${advice}`
        : cause;
      throw Object.assign(new Error(message), { stack: `${folder}/${path}:${line}` });
    }
  };
}

export function missingTemplate(path: string, files: Map<string, string>): string {
  const others = [...files.keys()].filter((file) => !/\.[cm]?[jt]s$/.test(file));
  return `The mode's folder has no file "${path}". ${others.length > 0 ? suggest(path, others) : "Write it."}`;
}

export function templateFaults(text: string, variables: Variables): TemplateFault[] {
  if (!text.trim()) return [{ text: "The file is empty." }];
  try {
    Handlebars.precompile(text, OPTIONS);
  } catch (error) {
    return [faultOf(error)];
  }
  const scope = { schemas: [schemaOf(variables)], earlier: variables.earlier, inBlock: false, guarded: false };
  return faultsIn(Handlebars.parse(text), scope);
}

type Schema = z.core.$ZodType;

const ANY = z.unknown();
const listOf = (fields: z.ZodRawShape): Schema => z.array(z.object(fields));
const VERDICT = z.object({
  verdict: z.string(),
  criteria: listOf({ id: ANY, met: ANY, reason: ANY }),
  failures: listOf({ kind: ANY, text: ANY }),
  questions: z.array(ANY),
});
const RESULTS: Partial<Record<AnyStep["kind"], Schema>> = {
  gate: VERDICT,
  critic: VERDICT,
  ask: z.object({ answer: ANY }),
  run: z.object({ command: ANY, passed: ANY, exitCode: ANY, timedOut: ANY, output: ANY }),
};

/** What `fill` gives a template. */
function schemaOf({ definition: { steps, state = {} }, hasData }: Variables): Schema {
  const results = Object.entries(steps).map(([name, step]) => {
    const result = step.kind === "agent" || step.kind === "evaluator" ? step.result : (RESULTS[step.kind] ?? ANY);
    return [name, "each" in step && step.each ? z.record(z.string(), result) : result];
  });
  return (hasData ? z.looseObject : z.object)({
    input: ANY,
    steps: z.object(Object.fromEntries(results)),
    state: z.object(Object.fromEntries(Object.keys(state).map((key) => [key, ANY]))),
    branch: ANY,
  });
}

interface Scope {
  /** What a plain name is looked up in, innermost last. `each` and `with` add one. */
  schemas: Schema[];
  earlier: Set<string>;
  /** A block may not be filled in every time. */
  inBlock: boolean;
  /** Inside a condition, which may see to it that an optional field is there. */
  guarded: boolean;
}

function faultsIn(program: hbs.AST.Program | undefined, scope: Scope): TemplateFault[] {
  return (program?.body ?? []).flatMap((statement): TemplateFault[] => {
    const { line } = statement.loc.start;
    if (/Partial|Decorator/.test(statement.type))
      return [
        {
          line,
          text: "A template cannot include another. In `data`, give: context.render(path, { steps: context.steps })",
        },
      ];
    if (!("path" in statement)) return [];
    const { path, params, program: inner, inverse } = statement as hbs.AST.BlockStatement;
    const found = lookUp(
      (params[0] ?? path) as hbs.AST.PathExpression,
      scope,
      !inner && !inverse && params.length === 0,
    );
    if (typeof found === "string") return [{ line, text: found }];
    const helper = path.original;
    const within = { ...scope, inBlock: true, guarded: scope.guarded || helper !== "each" };
    const subject = helper === "each" ? itemOf(found) : helper === "with" ? found : ANY;
    // The names in `as |item|` are not followed.
    const schemas = [...scope.schemas, inner?.blockParams ? ANY : subject];
    return [
      ...faultsIn(inner, ["if", "unless"].includes(helper) ? within : { ...within, schemas }),
      ...faultsIn(inverse, within),
    ];
  });
}

/** The schema of what a path names, or else what is wrong with the path. */
function lookUp(path: hbs.AST.PathExpression, scope: Scope, isPrinted: boolean): Schema | string {
  const { type, data, depth, original } = path;
  if (type !== "PathExpression" || (data && path.parts[0] !== "root")) return ANY;
  const parts = path.parts.slice(Number(data));
  let schema = scope.schemas.at(data ? 0 : -1 - depth) ?? ANY;
  const [head, name = "", field] = schema === scope.schemas[0] ? parts : [];
  for (const [at, part] of parts.entries()) {
    const fields = fieldsOf(schema);
    if (fields?.isClosed && !Object.hasOwn(fields.shape, part)) {
      const what =
        at > 0 ? (head && at === 1 ? NAMED[head] : `field of ${parts[at - 1]}`) : head ? "variable" : "field";
      const outer = at === 0 && !head ? ` What is outside this block is named as in {{@root.input}}.` : "";
      return `There is no ${what} "${part}". ${suggest(part, Object.keys(fields.shape))}${outer}`;
    }
    schema = fields?.shape[part] ?? ANY;
    if (isPrinted && !scope.guarded && schema._zod.optout === "optional")
      return `${original} may be left out. Put {{#if ${original}}} … {{/if}} around it.`;
  }
  if (head === "steps" && name && !scope.inBlock && !scope.earlier.has(name) && (isPrinted || field))
    return `The step ${name} has no result when this is first filled in. Put {{#if steps.${name}}} … {{/if}} around it.`;
  const fields = isPrinted && fieldsOf(schema);
  if (fields) return `${original} is an object. Name one of its fields: ${Object.keys(fields.shape).join(", ")}.`;
  return isPrinted && fieldsOf(itemOf(schema))
    ? `${original} holds objects. Use {{#each ${original}}} … {{/each}}.`
    : schema;
}

const NAMED: Record<string, string> = { steps: "step", state: "key of the state" };

/** Null for what is not known to be an object. */
function fieldsOf(schema: Schema): { shape: Record<string, Schema>; isClosed: boolean } | null {
  const def = definitionOf(schema);
  if (def.type !== "object") return null;
  return { shape: def.shape, isClosed: !def.catchall || def.catchall._zod.def.type === "never" };
}

function itemOf(schema: Schema): Schema {
  const def = definitionOf(schema);
  return def.type === "array" ? def.element : def.type === "record" ? def.valueType : ANY;
}

/** Past `optional`, `default` and their like. */
function definitionOf(schema: Schema): z.core.$ZodTypes["_zod"]["def"] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  return "innerType" in def ? definitionOf(def.innerType) : def;
}

function isParseError(error: unknown): boolean {
  return /^(?:Parse|Lexical) error on line/.test((error as Error | null)?.message ?? "");
}

function faultOf(error: unknown): TemplateFault {
  const { message, lineNumber } = error as Error & { lineNumber?: number };
  if (isParseError(error)) {
    const [first = "", excerpt] = message.split("\n");
    const text = `Handlebars cannot read "${excerpt}". Close each {{ and each block, and write \\{{ for the braces themselves.`;
    return { line: Number(/\d+/.exec(first)), text };
  }
  const helper = /unknown helper (\S+)/.exec(message)?.[1];
  const text = helper ? `There is no helper "${helper}". Use if, unless, each or with.` : message;
  return { line: lineNumber, text: text.replace(/ - \d+:\d+$/, ".") };
}
