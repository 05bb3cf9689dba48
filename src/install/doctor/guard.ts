import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BINDINGS, bindingName } from "../../hosts/conversation/binding-name.ts";
import { type Outcome, problem, reinstall, type Subject } from "./check.ts";

export type Answer = { kind: "passed" } | { kind: "denied"; reason: string } | { kind: "failed"; reason: string };

/**
 * Puts the same tool call to the installed guard twice: from a conversation with no binding, which must pass, and from
 * one whose binding is empty, which must be denied. That needs neither a session nor a model.
 */
export async function checkGuard(
  { target, machine }: Subject,
  fire: (conversation: string) => Promise<Answer>,
): Promise<Outcome[]> {
  const conversation = `doctor-${randomUUID()}`;
  const name = bindingName(target.id, conversation);
  const binding = join(machine.stateDir, BINDINGS, name);
  const unbound = await fire(conversation);

  let made: string | undefined;
  try {
    made = mkdirSync(dirname(binding), { recursive: true });
    writeFileSync(binding, "{}");
  } catch (error) {
    const message = `No session can start, since ${dirname(binding)} cannot be written: ${(error as Error).message}`;
    const fix = `Make it a writable folder, or set XDG_STATE_HOME. ${reinstall(target)}`;
    return [problem("state_unwritable", message, fix)];
  }
  const bound = await fire(conversation).finally(() => {
    rmSync(binding, { force: true });
    if (made) removeEmpty(dirname(binding), made);
  });

  const broken = (what: string): Outcome[] => [problem("hook_broken", `The hook ${what}`, reinstall(target, true))];
  if (bound.kind === "passed") return broken("let a forbidden tool call through.");
  // Any other denial is the guard failing closed, on a fault of its own.
  if (bound.kind === "failed" || !bound.reason.includes(name)) return broken(`failed: ${bound.reason}`);
  if (unbound.kind !== "passed") return broken(`got in the way of an unrelated conversation: ${unbound.reason}`);
  return ["The hook denied a forbidden tool call, and let an unrelated conversation's through."];
}

function removeEmpty(deepest: string, top: string): void {
  if (deepest.length < top.length || readdirSync(deepest).length > 0) return;
  rmdirSync(deepest);
  removeEmpty(dirname(deepest), top);
}
