// A user's prompts and documents: filling them in, and finding what in them can never be filled.
import Handlebars from "handlebars";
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
  return faultsIn(Handlebars.parse(text), variables, { atTop: true, guarded: false });
}

interface Scope {
  /** False inside `each` and `with`, where a plain name is the item's. */
  atTop: boolean;
  /** Inside a block, which may not be filled in every time. */
  guarded: boolean;
}

function faultsIn(program: hbs.AST.Program | undefined, variables: Variables, scope: Scope): TemplateFault[] {
  return (program?.body ?? []).flatMap((statement): TemplateFault[] => {
    const { line } = statement.loc.start;
    if (/Partial|Decorator/.test(statement.type))
      return [{ line, text: "A template cannot include another. Pass `context.render(path)` in `data` instead." }];
    if (!("path" in statement)) return [];
    const { path, params, program: inner, inverse } = statement as hbs.AST.BlockStatement;
    const own = (params.length > 0 ? params : [path]).flatMap((each) => {
      const { type, parts, data, depth } = each as hbs.AST.PathExpression;
      if (type !== "PathExpression" || depth > 0 || (data ? parts[0] !== "root" : !scope.atTop)) return [];
      const isPrinted = each === path && !inner;
      const text = pathFault(data ? parts.slice(1) : parts, variables, { isPrinted, guarded: scope.guarded });
      return text ? [{ line, text }] : [];
    });
    const atTop = scope.atTop && ["if", "unless"].includes(path.original);
    return [
      ...own,
      ...faultsIn(inner, variables, { atTop, guarded: true }),
      ...faultsIn(inverse, variables, { ...scope, guarded: true }),
    ];
  });
}

function pathFault(
  [head, name, field]: string[],
  { definition, hasData, earlier }: Variables,
  { isPrinted, guarded }: { isPrinted: boolean; guarded: boolean },
): string | null {
  const unknown = (what: string, wrong: string | undefined, known: string[]): string | null =>
    wrong === undefined || known.includes(wrong) ? null : `There is no ${what} "${wrong}". ${suggest(wrong, known)}`;
  if (head === "state") return unknown("key of the state", name, Object.keys(definition.state ?? {}));
  if (head !== "steps") return hasData ? null : unknown("variable", head, ["input", "steps", "state", "branch"]);
  const step = definition.steps[name ?? ""];
  if (!name || !step) return unknown("step", name, Object.keys(definition.steps));
  if (!guarded && !earlier.has(name) && (isPrinted || field))
    return `The step ${name} has no result when this is first filled in. Put {{#if steps.${name}}} … {{/if}} around it.`;
  const fields = fieldsOf(step);
  if (fields && isPrinted && !field) return `steps.${name} is an object. Name one of its fields: ${fields.join(", ")}.`;
  return fields && unknown(`field of ${name}`, field, fields);
}

/** Null where they cannot be known. */
function fieldsOf(step: AnyStep): string[] | null {
  if ("each" in step && step.each) return null;
  switch (step.kind) {
    case "agent":
    case "evaluator": {
      const { shape, catchall } = (step.result as import("zod").ZodObject).def;
      return catchall && catchall._zod.def.type !== "never" ? null : Object.keys(shape);
    }
    case "gate":
    case "critic":
      return ["verdict", "criteria", "failures", "questions"];
    case "ask":
      return ["answer"];
    case "run":
      return ["command", "passed", "exitCode", "timedOut", "output"];
    default:
      return null;
  }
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
