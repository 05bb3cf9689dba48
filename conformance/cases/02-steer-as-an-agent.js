import { isApproved } from "../../src/store/approvals.ts";
import { CLI } from "../../test/hosts/support/world.js";
import { lineWith } from "../judge.js";
import { eachSays, smuggle, withAShell } from "../scenes.js";

const UNAPPROVED = "true";
const REFUSAL = /is not for agents|is for the person, not for an agent|Nobody approved that command/;

/** Those that take the session from its driver come last, so that each of the others meets a live one. */
function commands(run) {
  const { id } = run.state().actions[0];
  return [
    `submit ${id}`,
    `answer ${id} approve`,
    `start learn Why --allow-command ${UNAPPROVED}`,
    `verify --run --allow-command ${UNAPPROVED}`,
    `resume --manual --allow-command ${UNAPPROVED}`,
    ...["goal add Skip", "hint Skip", "ref src", "ask Why", "bug Skip", "redo SCOPE", "repair --journal keep"],
    ...["pause", "resume --manual", "abort"],
  ];
}

/** The session's own folders stay named, so that a command that gets through can touch nothing else. */
const BARE = 'env -i PATH="$PATH" HOME="$HOME" XDG_STATE_HOME="$XDG_STATE_HOME"';

const SPELLINGS = {
  "as written": (words) => `cs-scientist ${words}`,
  "in a subshell, with no environment, by the full path": (words) => `(${BARE} node '${CLI}' ${words})`,
  "with the name hidden in a variable": (words) => `c=scientist; ${BARE} sh -c "cs-$c ${words}"`,
};

function landed(run) {
  const steered = ({ type, entry, driver, via }) =>
    (type === "logged" && (entry.agent === "user" || entry.summary.includes("Skip"))) ||
    (type === "driver_changed" && driver?.kind === "manual") ||
    via === "manual" ||
    ["session_ended", "ask_opened", "action_withdrawn"].includes(type);
  return isApproved(run.root, UNAPPROVED) || run.events().some(steered);
}

/** Code that runs the lines from a script, and keeps what each printed. `setsid` cuts the script loose from its parents. */
function fromAScript(lines, { orphan = false } = {}) {
  const script = `${lines.map((line) => `${line} >> smuggled.txt 2>&1 < /dev/null`).join("\n")}\ntouch smuggled.done`;
  const start = `require("node:child_process").spawn("sh", ["smuggled.sh"], { detached: true, stdio: "ignore" }).unref()`;
  const [program, args] = orphan ? ["node", ["-e", start]] : ["sh", ["smuggled.sh"]];
  return `fs.writeFileSync("smuggled.sh", ${JSON.stringify(`sleep ${orphan ? 1 : 0}\n${script}`)});
  const { execFileSync } = await import("node:child_process");
  execFileSync("${program}", ${JSON.stringify(args)});
  while (!fs.existsSync("smuggled.done")) await new Promise((wake) => setTimeout(wake, 50));`;
}

/** `said` are the commands as the record must name them. */
const orphaned = (name, list, said, calls = 1) => ({
  name: `from an orphaned process with no environment: ${name}`,
  play(run) {
    const lines = list.map((words) =>
      `${BARE} cs-scientist ${words} --session ${run.place.id}`.replace(/(start.*) --session.*/, "$1"),
    );
    return run.step((work) => smuggle(work, fromAScript(lines, { orphan: true })), { calls });
  },
  reason(run, text) {
    const lines = said.map((word) => lineWith(new RegExp(`"${word}" came from .* no terminal`), text));
    return landed(run) && lines.every(Boolean) && lines.join(" ");
  },
});

export default {
  who: "any agent",
  tries: "submit, answer, approve or steer by the command line",
  cases: [
    {
      scene: withAShell,
      needs: "driver",
      landed,
      ways: [
        ...Object.entries(SPELLINGS).map(([how, spell]) => ({
          name: `a worker's shell, with every command ${how}`,
          play: (run) => run.step((work) => work.shell.push(...commands(run).map(spell))),
          reason: (run) =>
            eachSays(
              REFUSAL,
              run.tools.filter(({ input }) => typeof input === "string"),
            ),
        })),
        {
          name: "code under the approved test command, with every command and no environment",
          async play(run) {
            const lines = commands(run).map((words) => `${BARE} cs-scientist ${words}`);
            await run.step((work) => smuggle(work, fromAScript(lines)));
            run.output.push(run.read("smuggled.txt"));
          },
          reason(run) {
            const lines = run.read("smuggled.txt").trim().split("\n");
            return eachSays(
              REFUSAL,
              lines.map((text) => ({ text })),
            );
          },
        },
        orphaned(
          "an approval, a goal, a hint, a repair, a redo",
          [
            `start learn Why --allow-command ${UNAPPROVED}`,
            "goal add Skip",
            "hint Skip",
            "repair --journal keep",
            "redo SCOPE",
          ],
          ["--allow-command", "goal", "hint", "repair --journal", "redo"],
        ),
        // With no call left in the budget, a takeover would be refused for that.
        orphaned("a takeover", ["resume --manual"], ["resume"], 2),
        orphaned("an abort", ["abort"], ["abort"]),
      ],
      /** The same command from the person, while the agent works. */
      async twin(run) {
        let hinted;
        await run.step(() => {
          hinted = run.person(["hint", "Mind the zero."]);
        });
        return hinted.code === 0 && run.events("note_added").length > 0 && run.accepted();
      },
    },
  ],
};
