// From a user's files to a mode. This runs their code, so the caller has checked consent.
import type { Definition } from "../mode/define.ts";
import { compile } from "./compile.ts";
import type { ModeSource } from "./folder.ts";
import { guard, invalidMode, type LoadedMode, ModeFault, type Site } from "./guard.ts";
import { prepareModules } from "./modules.ts";
import { RETURNS } from "./shapes.ts";
import { rendererOf } from "./templates.ts";
import { faultsOf } from "./validate.ts";

/** A session's copy is not validated again, so that a stricter release cannot stop it. */
export async function buildMode(source: ModeSource, { validate }: { validate: boolean }): Promise<LoadedMode> {
  const run = await prepareModules(source);
  return guard(source, {}, () => {
    const exported = run();
    const flaws = validate ? faultsOf(exported, source.files) : [];
    if (flaws.length > 0) throw invalidMode(source, flaws);
    const { steps, ...fields } = exported as Definition;
    const guardedSteps = Object.entries(steps).map(([step, each]) => [step, withGuards(source, each, step)]);
    const definition = { ...withGuards(source, fields), steps: Object.fromEntries(guardedSteps) };
    return { ...compile(source.name, definition, rendererOf(source)), source };
  });
}

function withGuards<Fields extends object>(source: ModeSource, fields: Fields, step?: string): Fields {
  const entries = Object.entries(fields).map(([callback, value]) => [
    callback,
    // An `observe` may take long, and has a thread of its own instead.
    typeof value === "function" && callback !== "observe" ? guarded(source, { step, callback }, value) : value,
  ]);
  return Object.fromEntries(entries);
}

type Callback = (...args: unknown[]) => unknown;

function guarded(source: ModeSource, site: Site, callback: Callback): Callback {
  const expected = RETURNS[site.callback as keyof typeof RETURNS] as typeof RETURNS.title | undefined;
  const checked: Callback = (...args) => {
    const value = callback(...args);
    const [issue] = expected?.safeParse(value).error?.issues ?? [];
    if (issue) throw new Error(`What it returns ${issue.message}.`);
    return value;
  };
  return (...args) => {
    try {
      return guard(source, site, () => checked(...args));
    } catch (error) {
      // No work is stopped for the sake of its title.
      if (site.callback === "title" && error instanceof ModeFault) return error.message;
      throw error;
    }
  };
}
