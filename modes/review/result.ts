// review.md: the findings, worst first, and then what was and was not looked at.
import { normalPath } from "cs-scientist/evidence";
import { type Changes, codeBlock, codeSpan, firstFew, inline, oneLine, plain, plural, prose } from "cs-scientist/mode";
import { type Finding, SEVERITIES } from "./findings.ts";
import { changeOf, findingsOf, type ReviewContext, type State, testFile } from "./state.ts";

const MOST_NAMED = 30;
const NOT_PROVED = {
  passes: "its test passes",
  flaky: "its test failed once and then passed",
  "fails outside its body": "its test failed in its set-up",
  "does not run": "its test did not run",
};

export const resultPath = ({ session }: ReviewContext): string => `${session.folder}/review.md`;

export function finish(context: ReviewContext): Changes<State> {
  const { name, files, leftOut, unseen } = changeOf(context);
  const tried = context.state.tried && context.json(context.state.tried);
  const listed = (paths: string[]): string => firstFew(paths.map(codeSpan), MOST_NAMED);
  const text = context.render("review.md", {
    headline: plain(headline(context)),
    findings: standing(context).map((finding, at) => ({
      number: at + 1,
      severity: finding.severity,
      title: inline(finding.title),
      place: codeSpan(`${finding.path}:${finding.line}`),
      removed: finding.removed,
      lines: codeBlock(finding.lines, /\.(\w+)$/.exec(finding.path)?.[1]),
      why: prose(finding.why),
      proof: proofOf(finding),
    })),
    setAside: findingsOf(context).flatMap(({ title, path, line, setAside }) =>
      setAside ? { title: inline(title), place: codeSpan(`${path}:${line}`), reason: inline(setAside) } : [],
    ),
    name: plain(name),
    files: listed(files),
    leftOut: listed(leftOut),
    unseen: listed(unseen),
    tests: tried && {
      count: plural(tried.ran, "test"),
      command: codeSpan(context.state.command ?? ""),
      file: codeSpan(testFile(context)),
      path: codeSpan(normalPath(context.steps.read.path)),
      problem: tried.problem,
      hangsOnNew: tried.hangsOnNew,
    },
    session: context.session.id,
  });
  const untested = files.length > 0 && !tried?.ran ? "no test was run" : null;
  const tests = tried?.hangsOnNew ? "the reviewer's tests hang on the new code only" : untested;
  return { caveats: { tests }, publish: { [resultPath(context)]: text } };
}

export function gist(context: ReviewContext): string[] {
  return [
    headline(context),
    ...standing(context).map((finding) => {
      const { severity, path, line, title } = finding;
      return oneLine(`- ${severity}, ${isProved(finding) ? "proved" : "not proved"}: ${path}:${line}: ${title}`, 200);
    }),
  ];
}

function headline(context: ReviewContext): string {
  const { name, files, unseen } = changeOf(context);
  const findings = standing(context);
  if (files.length === 0)
    return `Nothing to review in ${name}: ${unseen.length > 0 ? "no changed file can be shown" : "no file has changed"}`;
  if (findings.length === 0) return `No findings in ${name}`;
  return `${plural(findings.length, "finding")} in ${name}, ${findings.filter(isProved).length || "none"} proved by a failing test`;
}

function standing(context: ReviewContext): Finding[] {
  const rank = (finding: Finding): number => 2 * SEVERITIES.indexOf(finding.severity) + (isProved(finding) ? 0 : 1);
  return findingsOf(context)
    .filter(({ setAside }) => !setAside)
    .sort((a, b) => rank(a) - rank(b));
}

function isProved({ trial }: Finding): boolean {
  return trial?.onNew === "fails";
}

function proofOf({ trial }: Finding): string {
  if (!trial) return "**Not proved** by a test.";
  if (trial.onNew !== "fails") return `**Not proved**: ${NOT_PROVED[trial.onNew]}.`;
  const old =
    trial.onOld === "passes"
      ? "It passes on the old code, so this is a regression."
      : `On the old code it ${trial.onOld}.`;
  return `**Proved**: ${codeSpan(trial.test)} failed twice${trial.failure ? `, with ${codeSpan(trial.failure)}` : ""}. ${old}`;
}
