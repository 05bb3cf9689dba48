// All that keeps a SUCCESS from being bare. It is named in the outcome, shown to the critic, and heads the summary.
import { setCaveat } from "../../engine/lifecycle.ts";
import { jsonAt, kept } from "../../engine/memory.ts";
import { matches, titleOf } from "../../evidence/tests/names.ts";
import type { TestRun } from "../../evidence/tests/run.ts";
import { firstFew, oneLine } from "../../protocol/text.ts";
import type { Green, Seen } from "./bench.ts";
import type { Red } from "./implement.ts";
import { ledgerOf } from "./ledger.ts";
import { type DevScene, type DevTurn, present, tasksOf } from "./memory.ts";
import { provenRequirements } from "./proofs.ts";
import type { Verified } from "./verify.ts";

export interface Shortfall {
  key: string;
  /** The outcome's words for it, and a sentence for a reader. */
  label: string;
  meaning: string;
  items: { name: string; detail?: string | undefined }[];
}

const IN_THE_OUTCOME = 3;

export function recordShortfalls(turn: DevTurn): void {
  for (const { key, label, items } of everyShortfall(turn)) {
    const names = items.map(({ name }) => oneLine(name, 80));
    setCaveat(turn, key, items.length > 0 ? `${label}: ${firstFew(names, IN_THE_OUTCOME)}` : null);
  }
}

export function shortfallsOf(scene: DevScene): Shortfall[] {
  return everyShortfall(scene).filter(({ items }) => items.length > 0);
}

/** The outcome's other notes. */
export function otherCaveats(scene: DevScene): string[] {
  const keys = everyShortfall(scene).map(({ key }) => key);
  return Object.entries(scene.state.caveats).flatMap(([key, text]) => (keys.includes(key) ? [] : text));
}

function everyShortfall(scene: DevScene): Shortfall[] {
  const { memory } = scene;
  const { preexisting, runs, moved = [], change, diff } = jsonAt<Verified>(scene, kept(scene, "verified"));
  const { loaded, deleted, losses, userEdits, removedTests } = ledgerOf(scene);
  const named = (names: string[]): Shortfall["items"] => present(...names).map((name) => ({ name }));
  const first = jsonAt<Seen>(scene, kept(scene, "origin")).runs;
  const reds = memory.reds.map((ref) => jsonAt<Red>(scene, ref));
  return [
    {
      key: "failing",
      label: "still failing",
      meaning: "These failed before the change, and still do",
      items: present(...preexisting).map((name) => ({ name, detail: whyItFails(name, runs, first) })),
    },
    {
      key: "silenced",
      label: "failed before and no longer run",
      meaning: "These failed before the change, which skips or removes them although the plan does not say so",
      items: named(silenced(scene, first, runs, diff)),
    },
    {
      key: "flaky",
      label: "flaky",
      meaning: "These failed and then passed on the same files, which the change may have caused",
      items: named(memory.flakes.flatMap((ref) => jsonAt<Green>(scene, ref).flakes)),
    },
    {
      key: "unproven",
      label: "not proved",
      meaning: "No test or command that names these requirements was seen to pass",
      items: provenRequirements(scene).flatMap(({ id, text, proofs, byPerson }) =>
        proofs.length + byPerson.length > 0 ? [] : { name: id, detail: text },
      ),
    },
    {
      key: "unconfirmed",
      label: "not seen red",
      meaning:
        "The test command failed before the code was written, but did not show that these tests failed in their own bodies",
      items: named(reds.flatMap(({ unconfirmed = [] }) => unconfirmed)),
    },
    {
      key: "unreviewed",
      label: "changed and not reviewed",
      meaning: "These changed, and the diff does not show how",
      items: named([...(change?.unreadable ?? []), ...loaded]),
    },
    {
      key: "moved",
      label: "changed while the verifier ran",
      meaning: "These changed during each of the verifier's last two runs",
      items: named(moved),
    },
    {
      key: "edited",
      label: "edited by the user",
      meaning: "The user edited these during the run. Their edits stand, and were never seen red",
      items: named([...userEdits.flatMap(({ path, mixed }) => (mixed ? path : [])), ...removedTests]),
    },
    {
      key: "lost",
      label: "uncommitted work removed",
      meaning: "A worker removed uncommitted work of the user's from these",
      items: losses.map(({ path, copy }) => ({
        name: path,
        detail: copy ? `a copy is in ${copy}` : "no copy could be kept",
      })),
    },
    {
      key: "deleted",
      label: "ignored files deleted",
      meaning: "These were deleted while a worker was at work. They were ignored, so no copy was kept",
      items: named(deleted.filter((path) => !loaded.includes(path))),
    },
  ];
}

/** The old failures that are now skipped, or that the diff takes away. A hook that was mended is merely absent. */
function silenced(scene: DevScene, first: TestRun[], runs: TestRun[], diff: string): string[] {
  const removed = [...tasksOf(scene).flatMap(({ remove_tests }) => remove_tests), ...ledgerOf(scene).removedTests];
  const takenOut = diff.match(/^-.*/gm)?.join("\n") ?? "";
  return first.flatMap(({ command, tests }) => {
    const now = runs.findLast((run) => run.command === command)?.tests;
    return tests.flatMap((test) => {
      if (!now || test.status !== "failed" || removed.some((name) => matches(test, name))) return [];
      const same = now.filter(({ id }) => id === test.id);
      const isGone =
        same.length > 0 ? same.every(({ status }) => status === "skipped") : takenOut.includes(titleOf(test.name));
      return isGone ? test.id : [];
    });
  });
}

/** A test that fails in another way than at first may have been broken a second time. */
function whyItFails(name: string, runs: TestRun[], first: TestRun[]): string | undefined {
  const [now, then] = [runs, first].map(
    (each) =>
      each
        .flatMap(({ tests, partial }) => partial?.failed ?? tests)
        .findLast(({ id, failure }) => id === name && failure)?.failure ??
      each
        .flatMap(({ errors }) => errors)
        .find((error) => error.startsWith(`${name}\n`))
        ?.slice(name.length),
  );
  return now && then && now !== then ? `${oneLine(now, 240)} (before the change: ${oneLine(then, 240)})` : now;
}
