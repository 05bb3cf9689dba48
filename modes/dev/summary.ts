// The summary, and the end of the session.
import type { TestRun } from "cs-scientist/evidence";
import {
  type Agent,
  type Changes,
  type Choose,
  codeSpan,
  fenced,
  firstFew,
  keepJson,
  list,
  oneLine,
  plain,
  plural,
  text,
  z,
} from "cs-scientist/mode";
import { scopeText, verifierName } from "./documents.ts";
import { recordOutcome } from "./knowledge.ts";
import { plannedFiles, runIn } from "./project.ts";
import { runInWords, runLine } from "./record.ts";
import { provenRequirements } from "./requirements.ts";
import { panelRows } from "./reviews.ts";
import { otherCaveats, recordShortfalls, shortfallsOf } from "./shortfalls.ts";
import {
  type DevContext,
  designOf,
  planPath,
  ROLE,
  type State,
  scopeOf,
  tasksOf,
  verifiedOf,
  verifierCommands,
} from "./state.ts";

const MOST_NAMED = 6;

const Summary = z.object({ built: text(), how_to_run: text(), limitations: list(text()) });
export type Summary = z.infer<typeof Summary>;

export const document: Choose<State, "write" | "rendered"> = {
  route: (context) =>
    context.session.settings.depth === "quick" ? [keepSummary(plainSummary(context)), "rendered"] : "write",
};

export const summary: Agent<State, Summary> = {
  title: "Writing the summary",
  role: ROLE,
  prompt: "prompts/summary.md",
  data: (context) => ({ scope: scopeText(context), plan: planPath(context), diff: context.pathOf(context.state.diff) }),
  result: Summary,
  after: keepSummary,
};

export function summaryPath({ session, state }: DevContext): string {
  return `${session.folder}/${state.bugs > 0 ? `summary-bug-${state.bugs}` : "summary"}.md`;
}

export function finish(context: DevContext): Changes<State> {
  return [
    recordShortfalls,
    recordOutcome(context, provenRequirements(context), context.json(context.state.summary).limitations),
    (now) => ({ publish: { [summaryPath(now)]: summaryText(now) } }),
  ];
}

function keepSummary(summary: Summary): Changes<State> {
  return { state: { summary: keepJson("summary", summary) } };
}

function plainSummary(context: DevContext): Summary {
  const commands = verifierCommands(context);
  return {
    built: tasksOf(context)
      .map(({ title }) => `- ${oneLine(title)}`)
      .join("\n"),
    how_to_run: commands.length > 0 ? fenced(commands.join("\n")) : "",
    limitations: [],
  };
}

export function gist(context: DevContext): string[] {
  const { built, limitations } = context.json(context.state.summary);
  const { changed } = verifiedOf(context);
  const shortfalls = shortfallsOf(context).map(({ meaning, items }) => {
    const names = items.map(({ name }) => name);
    return `${meaning}: ${firstFew(names, MOST_NAMED)}`;
  });
  return [
    ...built
      .split("\n")
      .filter((line) => line.trim())
      .slice(0, MOST_NAMED),
    `Changed: ${firstFew(changed, MOST_NAMED) || "no file"}`,
    ...verifiedRuns(context).map((run) => `Ran ${runInWords(context, run)}`),
    ...shortfalls,
    ...otherCaveats(context).map((text) => `Note: ${text}`),
    ...(limitations.length > 0 ? [`The summary lists ${plural(limitations.length, "limitation")}.`] : []),
  ];
}

function verifiedRuns(context: DevContext): TestRun[] {
  return verifierCommands(context).flatMap((command) => runIn(context, "verified", command) ?? []);
}

function summaryText(context: DevContext): string {
  const qualifications = {
    shortfalls: shortfallsOf(context).map(({ meaning, items }) => ({
      meaning,
      items: items.map(({ name, detail }) => codeSpan(name) + (detail ? `: ${plain(oneLine(detail, 500))}` : "")),
    })),
    caveats: otherCaveats(context).map(plain),
    amendments: context.state.amendments.map((ref) => oneLine(context.read(ref))),
  };
  const planned = plannedFiles(context);
  return context.render("documents/summary.md", {
    ...context.json(context.state.summary),
    ...qualifications,
    qualified: Object.values(qualifications).some((list) => list.length > 0),
    problem: oneLine(scopeOf(context).problem),
    verifier: verifierName(scopeOf(context)),
    requirements: provenRequirements(context).map(({ id, text, proofs, byPerson }) => ({
      id,
      text: oneLine(text),
      proofs: proofs.map((proof) => oneLine(proof)),
      byPerson: byPerson.map((check) => oneLine(check)),
      unproven: proofs.length + byPerson.length === 0,
    })),
    runs: verifiedRuns(context).map((run) => ({ command: run.command, result: runLine(context, run) })),
    changed: verifiedOf(context).changed.map((each) => ({
      path: codeSpan(each),
      unplanned: !planned.includes(each),
    })),
    diff: context.pathOf(context.state.diff),
    decisions: designOf(context).decisions,
    panels: panelRows(context),
  });
}
