// Release 0.1.0 recorded no proofs. These follow from its steps and its state.
import { inOrder } from "../../src/evidence/plan/tasks.ts";
import { steersTests } from "../../src/evidence/project/file-kinds.ts";
import { normalPath } from "../../src/evidence/project/paths.ts";
import type { Tree } from "../../src/evidence/project/snapshot.ts";
import type { TestRun } from "../../src/evidence/tests/report.ts";
import type { Untyped } from "../../src/mode/context.ts";
import type { Proof } from "../../src/mode/proofs.ts";
import type { Ref } from "../../src/protocol/action.ts";
import type { GivenProof } from "../../src/runtime/verify/proofs.ts";
import type { Entry, SessionRecord } from "../../src/runtime/verify/record.ts";
import type { Findings } from "../../src/runtime/verify/report.ts";

type Derived = Omit<GivenProof, "entry">;
type Derive = (entry: Entry, json: (ref: Ref) => Untyped, findings: Findings) => Derived[];

/** For a rule that has become stricter since. Work that fails it is listed, and the record is still sound. */
const allowedBy = "0.1.0";

export function proofsAtRelease({ entries, json, state }: SessionRecord, findings: Findings): GivenProof[] {
  const derive = ({ learn, dev, research, teach } as Record<string, Derive>)[state.mode];
  const released = entries.filter(({ after }) => after.graph?.release);
  return released.flatMap((entry) => derive?.(entry, json, findings).map((each) => ({ ...each, entry })) ?? []);
}

const learn: Derive = ({ event, before }) => {
  if (event.type !== "result_accepted") return [];
  if (before.step.endsWith(".evaluate")) return [{ proof: { kind: "scores", call: event.id, mark: 4 } }];
  const from = String(before.memory.readable);
  return before.step === "plan" ? [{ proof: { kind: "quotes", file: event.result, from } }] : [];
};

const research: Derive = ({ event, before }, _json, findings) => {
  const { retrieved, findings: file } = before.memory as Untyped;
  if (event.type === "session_ended" && event.result) findings.note("unproven", `No critic read ${event.result}.`);
  if (event.type === "step_entered" && event.step === "triangulated")
    return [{ proof: { kind: "standing", file, quotes: retrieved }, allowedBy }];
  return quotesKept(event, ["harvest"]);
};

const teach: Derive = ({ event, before }, json) => {
  if (event.type !== "session_ended" || !event.result) return quotesKept(event, ["plan", "explanations"]);
  const { plan, units, practice } = before.memory as Untyped;
  const taught: string[] = json(units).flatMap((unit: Untyped) => unit.concepts);
  const concepts = taught.flatMap((id) => json(plan).concepts.filter((concept: Untyped) => concept.id === id));
  // One passed answer counted for every concept.
  return [{ proof: { kind: "mastery", concepts, file: practice }, allowedBy }];
};

function quotesKept(event: Entry["event"], keys: string[]): Derived[] {
  const isKept = event.type === "remembered" && keys.includes(event.key) && event.value;
  return isKept ? [{ proof: { kind: "quotes", file: event.value as Ref } }] : [];
}

const dev: Derive = ({ event, before: { step, memory } }, json, findings) => {
  if (event.type === "remembered" && event.key === "scope") {
    const { test, checks = [] } = event.value ? json(event.value as Ref).verifier : ({} as Untyped);
    return [{ proof: { kind: "commands", commands: [test, ...checks].filter(Boolean) } }];
  }
  if (event.type !== "facts_recorded" || !["green", "verify"].includes(step)) return [];
  const { problems, runs, tree }: { problems: string[]; runs: TestRun[]; tree: Tree } = json(event.facts);
  if (problems.length > 0) return [];
  const kept: Untyped = memory;
  const freeze = json(kept.frozen);
  // A Makefile was not among the runner's settings.
  const makefiles = Object.keys({ ...freeze.tree, ...tree }).filter(
    (path) => /makefile$|\.mk$/i.test(path) && tree[path] !== freeze.tree[path],
  );
  for (const path of makefiles)
    findings.note("unproven", `${path} changed before ${event.id}. Release ${allowedBy} allowed that.`);
  const frozen = { kind: "frozen", name: "VERIFY", file: event.facts, freeze: kept.frozen, except: makefiles } as const;
  if (step === "verify")
    return [
      kept.thawed
        ? { proof: { ...frozen, thawed: { commands: freeze.frozen.commands } }, allowedBy }
        : { proof: frozen },
    ];

  const tasks = inOrder(json(kept.plan).tasks);
  const task = tasks[kept.task];
  const suite: string | null = json(kept.scope).verifier.test;
  const earlier: TestRun | undefined = json(kept.before).runs.findLast(({ command }: TestRun) => command === suite);
  const red: Ref | null = (task?.tests.length && kept.reds.at(-1)) || null;
  const name = `task ${kept.task + 1} of ${tasks.length}`;
  const expected = {
    ids: red ? json(red).ids : [],
    names: task?.tests.map((test) => test.name) ?? [],
    before: earlier ?? null,
    removed: tasks.slice(0, kept.task + 1).flatMap(({ remove_tests }) => remove_tests),
    narrower: Boolean(task?.command) && task?.command !== suite,
  };
  const green: Proof = { kind: "green", name, file: event.facts, red, expected };
  // A task before the project's first test ran nothing, and could set the runner up.
  const scaffold = runs.length === 0 ? (task?.files ?? []).map(normalPath).filter(steersTests) : [];
  // A suite that failed before the task excused any exit code.
  const isExcused = Boolean(earlier?.exitCode && runs.at(-1)?.exitCode);
  return [
    { proof: green, ...(isExcused && { allowedBy }) },
    { proof: { ...frozen, name: `The green of ${name}`, except: [...makefiles, ...scaffold] } },
  ];
};
