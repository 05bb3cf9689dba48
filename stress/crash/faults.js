// Ways to run a command: cleanly, to learn its calls, or with a fault at a seeded one of them.
// Each is `(stage, command, { key, tries, recovering }) => outcome`. `key` names the same command in every run of a mode.
import { createHash } from "node:crypto";
import { basename } from "node:path";

/** At its third death on one action the runtime asks the person, by design. */
const MOST_DEATHS = 2;
const MOST_TRIES = 5;
/** About as many calls as a command makes when it has something to mend. */
const RECOVERY_CALLS = 14;
const LOOP_DEATHS = 24;
/** About as many calls as a loop makes for one step and a half. */
const LOOP_CALLS = 120;

/** Numbers from 0 up to 1. */
export function seeded(seed) {
  let drawn = 0;
  return () => createHash("sha256").update(`${seed} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}

/** A kind of call: the same for the same file of another action or process. */
export function siteOf({ op, file }) {
  return `${op} ${basename(file)
    .replace(/^\.lock-.*|^\d+-\d+-.*/, "holder")
    .replace(/[0-9a-f]{16,}|\d+/g, "N")}`;
}

export function clean(trace) {
  return async (stage, command, { key }) => {
    const outcome = await stage.run(command, { tracing: true });
    const folderOf = ({ file }) => ["root", "state"].find((name) => file.startsWith(stage[name]));
    trace.set(
      key,
      outcome.calls.map((call) => ({ ...call, folder: folderOf(call) })),
    );
    return outcome;
  };
}

/** `fault` is "kill" or "full"; `rate` is the share of commands that get one. */
export function injected(fault, trace, seed, rate) {
  const fitting = (calls = []) =>
    calls.filter(({ op, folder }) => fault === "kill" || (folder && !/^(rm|unlink)/.test(op)));
  let sent = 0;
  return (stage, command, { key, tries, recovering }) => {
    const calls = fitting(trace.get(key));
    const pointIn = (program, id, random, more) => {
      const { folder, ...point } = pickPoint(
        calls.filter((call) => call.program === program),
        random,
      );
      return { id, fault, program, ...point, folder: stage[folder], ...more };
    };
    const points = [];

    const random = seeded(`${seed} ${key} ${++sent}`);
    // Each loop takes the next point. It begins where the last one died, so an early call is any step's.
    if (command.group === "loop") {
      for (let death = 0; death < LOOP_DEATHS; death++) {
        const more = { group: "loop", recovering: death > 0, at: 1 + Math.floor(random() * LOOP_CALLS) };
        points.push(pointIn("loop", death, random, more));
      }
      return stage.run(command, { points });
    }
    const idle = command.group === "next" && !calls.some(({ op }) => op === "spawn");
    if (tries < MOST_TRIES && random() < rate * (recovering ? 0.4 : idle ? 0.15 : 1)) {
      // A clean run has no recovery to learn the calls from.
      const blind = {
        at: 1 + Math.floor(random() * RECOVERY_CALLS),
        folder: random() < 0.5 ? stage.root : stage.state,
      };
      points.push(pointIn("main", sent, random, { group: command.group, recovering, ...(recovering && blind) }));
    }

    // A detached process has the same points whichever `next` starts it, and each strikes once.
    for (const program of new Set(calls.map((call) => call.program).filter((name) => name !== "main"))) {
      const own = seeded(`${seed} ${program}`);
      for (let death = 0; death < MOST_DEATHS && own() < rate; death++)
        points.push(pointIn(program, `${program} ${death}`, own, { group: "detached", recovering: death > 0 }));
    }
    return stage.run(command, { points });
  };
}

function pickPoint(calls, random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const when = pick(["before", "during", "after"]);
  const open = calls.filter(({ op }) => when !== "during" || op === "write");
  // By kind first, so that a turn with forty files to write is as likely to be hit in its one append.
  const site = pick([...new Set(open.map(siteOf))]);
  const { at, folder } = pick(open.filter((call) => siteOf(call) === site)) ?? {};
  return { at, folder, when, share: pick([0, random(), random(), 0.9999]), lasting: random() < 0.7 };
}
