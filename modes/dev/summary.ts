// The summary, and the end of the session.
import { isWithin, matches, namedTests, type TestRun } from "cs-scientist/evidence";
import {
  type Changes,
  type Choose,
  codeSpan,
  firstFew,
  inline,
  keepJson,
  oneLine,
  plain,
  plural,
  prose,
  visible,
} from "cs-scientist/mode";
import { breakerReport } from "./breaker-record.ts";
import { commitLine } from "./commit.ts";
import { descriptionOf } from "./description.ts";
import { recordOutcome } from "./knowledge.ts";
import { plannedFiles, runIn } from "./project.ts";
import { runInWords } from "./record.ts";
import { provenRequirements } from "./requirements.ts";
import { panelRows } from "./reviews.ts";
import { otherCaveats, recordShortfalls, shortfallsOf } from "./shortfalls.ts";
import { type DevContext, designOf, type State, verifiedOf, verifierCommands } from "./state.ts";

const MOST_NAMED = 6;
const LONGEST_FAILURE = 160;
/** A diff of two values makes no sense on one line. */
const VALUES_COMPARED = /\s- Expected\s+\+ Received[\s\S]*/;
const OVERRIDE = /^override: \w+$/;

export const document: Choose<State> = {
  route: (context) => ({ state: { summary: keepJson("summary", descriptionOf(context)) } }),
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
    ...(context.session.settings.commit ? [commitLine(context)] : []),
    ...shortfalls,
    ...otherCaveats(context).map((text) => `Note: ${text}`),
    ...(limitations.length > 0 ? [`The summary lists ${plural(limitations.length, "limitation")}.`] : []),
  ];
}

function verifiedRuns(context: DevContext): TestRun[] {
  return verifierCommands(context).flatMap((command) => runIn(context, "verified", command) ?? []);
}

/** For a reviewer who knows nothing of the session, so it holds none of its ids. */
function summaryText(context: DevContext): string {
  const qualifications = {
    shortfalls: shortfallsOf(context).map(({ key, meaning, items }) => ({
      meaning,
      items: items.map(({ name, detail = "" }) =>
        key === "unproven" ? inline(detail) : codeSpan(name) + (detail && `: ${plain(oneLine(detail, 500))}`),
      ),
    })),
    caveats: otherCaveats(context).map((text) => plain(text.replace(OVERRIDE, "a failed review was overridden"))),
    amendments: context.state.amendments.map((ref) => inline(context.read(ref))),
  };
  const { title, built, limitations } = context.json(context.state.summary);
  const planned = plannedFiles(context);
  return context.render("documents/summary.md", {
    title: inline(title),
    built: prose(built),
    limitations: limitations.map(inline),
    ...qualifications,
    qualified: Object.values(qualifications).some((list) => list.length > 0),
    requirements: provenRequirements(context).map(({ text, proofs, byPerson }) => ({
      text: inline(text),
      proofs: proofs.map((name) => ({ name: codeSpan(name), red: redOf(context, name) })),
      byPerson: byPerson.map(inline),
      unproven: proofs.length + byPerson.length === 0,
    })),
    runs: verifiedRuns(context).map((run) => ({
      command: codeSpan(run.command),
      result: plain(runInWords(context, run).slice(`${visible(run.command)}: `.length)),
    })),
    changed: verifiedOf(context).changed.map((each) => ({
      path: codeSpan(each),
      unplanned: !isWithin(each, planned),
    })),
    decisions: designOf(context).decisions.map(({ choice, reason, discarded, trade_off }) => ({
      choice: inline(choice),
      reason: inline(reason),
      discarded: discarded.map(inline),
      trade_off: inline(trade_off),
    })),
    panels: panelRows(context),
    breaker: breakerReport(context).text,
  });
}

/** How a test or check was seen to fail before the code was written. Null if it was not. */
function redOf(context: DevContext, name: string): { message: string | undefined } | null {
  const red = context.state.reds.map((file) => context.json(file)).findLast(({ failed }) => failed.includes(name));
  if (!red) return runIn(context, "origin", name)?.exitCode ? { message: undefined } : null;
  if (red.unconfirmed?.includes(name)) return null;
  const failure = red.runs.flatMap(namedTests).find((test) => test.failure && matches(test, name))?.failure;
  return { message: failure && codeSpan(oneLine(failure.replace(VALUES_COMPARED, ""), LONGEST_FAILURE)) };
}
