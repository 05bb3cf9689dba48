// Every observing step looks at the project in the same way. That adds the routes `branch` and `whose` to its own.
import {
  type Checked,
  type Interrupted,
  type Ledger,
  type Look,
  type LookOptions,
  lookAtProject,
  type Tree,
} from "cs-scientist/evidence";
import type { Changes, Observe, Ref, Workbench } from "cs-scientist/mode";
import { keepLedger, workOf } from "./project.ts";
import { type DevContext, type State, scopeOf, type WatchedStep } from "./state.ts";

type Looked = Look & { ledger: Ledger };

interface Watched<Found, More, Route extends string> extends Pick<Observe<State>, "title" | "quiet" | "commands"> {
  /** Runs the project's formatter first. */
  formats?: boolean;
  /** A step that gives `mustBeUnchanged` has the route `stale`. */
  options?(context: DevContext): Omit<LookOptions<Checked>, "check" | "last" | "formatter">;
  check(context: DevContext, bench: Workbench, tree: Tree): Promise<Found>;
  /** Adds what may be stored only once each change is known to be the session's. */
  complete?(context: DevContext, bench: Workbench, look: Looked): Promise<More>;
  /** `file` holds the facts. */
  after(facts: Found & More & Looked, context: DevContext, file: Ref): Changes<State, Route>;
}

export function watched<Route extends string, Found extends Checked = Checked, More = unknown>(
  step: Watched<Found, More, Route>,
): Observe<State, (Found & More & Looked) | Interrupted, Route | "branch" | "whose"> {
  const { title, quiet, commands, formats } = step;
  return {
    title,
    quiet,
    commands,
    async observe(context, bench) {
      const facts = await lookAtProject(bench, workOf(context), {
        ...step.options?.(context),
        last: context.state.look && context.json(context.state.look),
        formatter: formats ? scopeOf(context).formatter : null,
        check: (tree) => step.check(context, bench, tree),
      });
      if ("interrupted" in facts) return facts;
      return { ...facts, ...((await step.complete?.(context, bench, facts)) as More) };
    },
    after(facts, { session, result }) {
      const notices = facts.notices?.map((say) => ({ say }));
      if ("interrupted" in facts) {
        const interrupted = session.step as WatchedStep;
        return [keepLedger(facts.ledger ?? {}), notices, { state: { interrupted } }, facts.interrupted as Route];
      }
      const file = result(session.step);
      return [
        keepLedger({ ...facts.ledger, justClaimed: null }),
        notices,
        { state: { look: file } },
        (now) => step.after(facts, now, file),
      ];
    },
  };
}
