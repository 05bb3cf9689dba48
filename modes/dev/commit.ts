// `--commit`: the session's change as one commit, once it is verified and reviewed.
import { type Attempt, commitChange, type OwnChange, ownChange, withClaim } from "cs-scientist/evidence";
import {
  type Ask,
  type Changes,
  type Choose,
  firstFew,
  keep,
  keepJson,
  type Observe,
  oneLine,
  visible,
} from "cs-scientist/mode";
import { keepLedger, ledgerOf, workOf } from "./project.ts";
import { type DevContext, distinct, type State, verifiedOf } from "./state.ts";

const MOST_NAMED = 3;
const MOST_LINES_ASKED = 25;
const MOST_BODY_LINES = 8;
const WIDTH = 72;

export const ending: Choose<State, "commit" | "end"> = {
  route: ({ session }) => (session.settings.commit ? "commit" : "end"),
};

export const commit: Observe<State, Attempt, "done" | "changed" | "failed"> = {
  title: "Committing the change",
  observe: (context, bench) =>
    commitChange(bench, {
      ...changeOf(context),
      tree: verifiedOf(context).tree,
      ledger: ledgerOf(context),
      whole: context.state.committing.whole,
      message: `${bench.sessionDir}/${bench.keep("message.txt", messageOf(context)).path}`,
    }),
  after(attempt, context) {
    const { disturbed } = attempt;
    return [
      { state: { commit: context.result("commit") } },
      disturbed && {
        say: `Changed while the hooks ran: ${named(disturbed.paths)}. What was in them is kept in ${disturbed.folder}`,
      },
      routeOf(attempt, context),
    ];
  },
};

export const commitFailed: Ask<State> = {
  id: "COMMIT",
  prompt: "questions/commit.md",
  data(context) {
    const attempt = attemptOf(context);
    const lines = attempt?.kind === "refused" ? (attempt.output.match(/^.*\S.*$/gm) ?? []) : [];
    return {
      reason: visible(reasonOf(attempt)),
      lines: lines.slice(-MOST_LINES_ASKED).map((line) => oneLine(line, 300)),
      tangled: attempt?.kind === "tangled",
      refused: attempt?.kind === "refused",
    };
  },
  options(context) {
    const kind = attemptOf(context)?.kind;
    return [
      "retry",
      ...(kind === "tangled" ? ["whole"] : []),
      ...(kind === "refused" ? ["fix", "reword"] : []),
      "skip",
    ];
  },
  blocked: "The change is done, and could not be committed.",
  after(choice, context) {
    const attempt = attemptOf(context);
    if (choice === "whole" && attempt?.kind === "tangled")
      return committing({ whole: distinct(...context.state.committing.whole, ...attempt.paths) });
    if (choice === "fix" && attempt?.kind === "refused") {
      const title = "What the user's commit hook found. Mend that, and leave the hook and its settings alone";
      return { note: { title, text: attempt.output } };
    }
    return choice === "skip" && { caveats: { commit: `not committed: ${reasonOf(attempt).replace(/\. .*/s, "")}` } };
  },
};

export const commitMessage: Ask<State> = {
  id: "COMMIT_MESSAGE",
  prompt: "questions/commit-message.md",
  data: (context) => ({ message: visible(messageOf(context)) }),
  private: true,
  after(answer, context) {
    const words = answer.trim();
    const message = words.includes("\n") ? `${words}\n` : messageOf(context).replace(/.*/, () => words);
    return committing({ message: keep("message.txt", message) });
  },
};

/** What a reopened session has yet to commit of its finished work. */
export function carryUncommitted(context: DevContext): Changes<State> {
  const kind = attemptOf(context)?.kind;
  const isCommitted = kind === "committed" || kind === "needless";
  return { state: { uncommitted: isCommitted ? null : keepJson("uncommitted", changeOf(context)) } };
}

export function commitLine(context: DevContext): string {
  const attempt = attemptOf(context);
  if (attempt?.kind === "committed") return `Committed as ${attempt.id.slice(0, 10)} on ${attempt.branch}.`;
  if (attempt?.kind === "needless") return "No commit was made, since git has all of the change that it can hold.";
  if (attempt?.kind !== "tangled") return "Nothing was committed.";
  return "Nothing was committed. To commit the change without your own, pick its hunks with git add -p.";
}

function routeOf(attempt: Attempt, context: DevContext): Changes<State, "done" | "changed" | "failed"> {
  if (attempt.kind === "stale") return "changed";
  if (attempt.kind === "needless") return "done";
  if (attempt.kind === "committed") {
    const { leftOut, rewritten } = attempt;
    const caveats = {
      commit: rewritten.length > 0 ? `rewritten by a hook and not verified again: ${named(rewritten)}` : null,
      leftOut: leftOut.length > 0 ? `verified with changes that the commit leaves out: ${named(leftOut)}` : null,
    };
    return [{ caveats }, (now) => ({ say: commitLine(now) }), "done"];
  }
  if (attempt.kind !== "refused" || attempt.rewritten.length === 0) return "failed";
  // A formatter is content the second time. A hook that is not would send the work round for ever.
  const isFirst = !context.state.committing.rewritten;
  return [
    keepLedger(withClaim(ledgerOf(context), attempt.rewritten)),
    { state: { thawed: true } },
    committing({ rewritten: true }),
    isFirst && {
      say: `A hook rewrote ${named(attempt.rewritten)}, so the change is verified again before its commit.`,
    },
    isFirst ? "changed" : "failed",
  ];
}

function changeOf(context: DevContext): OwnChange {
  const { tree, changed } = verifiedOf(context);
  const { uncommitted } = context.state;
  return ownChange(workOf(context), tree, changed, uncommitted && context.json(uncommitted));
}

function messageOf(context: DevContext): string {
  const { committing, summary } = context.state;
  if (committing.message) return context.read(committing.message);
  const { title, built } = context.json(summary);
  const body = built.replace(/^- /, "").trim() === title ? "" : firstLines(built);
  return `${[oneLine(title), body].filter(Boolean).join("\n\n")}\n`;
}

/** Wrapped, and cut only where a paragraph or an item ends. */
function firstLines(text: string): string {
  const lines: string[] = [];
  for (const line of text.split("\n")) {
    if (lines.length >= MOST_BODY_LINES || /^(?:#|```)/.test(line)) break;
    const indent = /^[-*] /.test(line) ? "  " : "";
    const parts = line.match(new RegExp(`\\S.{0,${WIDTH - 3}}(?=\\s|$)|\\S+`, "g")) ?? [""];
    lines.push(...parts.map((part, at) => (at > 0 ? indent : "") + part));
  }
  return lines.join("\n").trim();
}

function attemptOf({ state, json }: DevContext): Attempt | null {
  return state.commit && json(state.commit);
}

function reasonOf(attempt: Attempt | null): string {
  if (attempt?.kind === "tangled") return `your own changes cannot be parted from it in ${named(attempt.paths)}`;
  return attempt && "reason" in attempt ? attempt.reason : "";
}

function committing(change: Partial<State["committing"]>): Changes<State> {
  return ({ state }) => ({ state: { committing: { ...state.committing, ...change } } });
}

function named(paths: string[]): string {
  return oneLine(firstFew(paths, MOST_NAMED));
}
