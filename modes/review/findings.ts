// The reviewer's findings, the runs of its tests, and a critic's word on each.
import {
  normalPath,
  placeProblem,
  probeSeconds,
  type Trial,
  type Tried,
  trialText,
  tryTests,
  unknownTests,
} from "cs-scientist/evidence";
import {
  type Agent,
  type Critic,
  fenced,
  keepJson,
  kept,
  list,
  type Observe,
  oneLine,
  optionalText,
  text,
  z,
} from "cs-scientist/mode";
import { type Place, placeOf } from "./quotes.ts";
import { changeOf, findingsOf, type ReviewContext, type State, testFile } from "./state.ts";

export const SEVERITIES = ["high", "medium", "low"] as const;
const MOST_FINDINGS = 12;
const MOST_QUOTED_LINES = 15;
const MOST_INLINE = 60_000;

const Review = z.object({
  findings: list(
    z.object({
      severity: z
        .enum(SEVERITIES)
        .describe("high: wrong results or lost data in ordinary use. low: only in rare cases"),
      title: text("The fault in a few words"),
      path: text(),
      line: z.number(),
      quote: text("The lines at fault, copied exactly"),
      why: text("The input or situation, what happens, what should, and the fix if it is plain"),
      test: optionalText().describe("The name of your test that fails because of it"),
    }),
  ),
  path: optionalText().describe("The path under which your test file runs, as you gave it to the probe"),
});
type Review = z.infer<typeof Review>;

export interface Finding extends Place, Pick<Review["findings"][number], "severity" | "title" | "why" | "test"> {
  trial?: Trial;
  /** Why a critic does not hold it for a fault of this change. */
  setAside?: string;
}

export const read: Agent<State, Review> = {
  title: "Reviewing the change",
  prompt: "read.md",
  data(context) {
    const { name, diff, elsewhere } = changeOf(context);
    const text = context.read(diff);
    return {
      name,
      command: context.state.command,
      session: context.session.id,
      file: testFile(context),
      seconds: probeSeconds(context.session.settings.limits),
      copies: elsewhere && context.pathOf(diff).replace(/[^/]+$/, "new/"),
      diff: text.length > MOST_INLINE ? null : fenced(text),
      diffFile: context.pathOf(diff),
    };
  },
  writes: (context) => (context.state.command ? [testFile(context)] : []),
  mayChangeNothing: true,
  probe(context) {
    const { command, sides } = context.state;
    return command ? { command, file: testFile(context), sides: kept(sides) } : null;
  },
  result: Review,
  check: (review, context) => [
    ...review.findings.flatMap((finding, at) => {
      const name = `findings[${at}].quote`;
      if (finding.quote.split("\n").length > MOST_QUOTED_LINES)
        return `${name}: quote at most ${MOST_QUOTED_LINES} lines.`;
      return placeOf(context, finding)
        ? []
        : `${name} is not in ${finding.path}. Copy consecutive lines of one version.`;
    }),
    ...(review.findings.length > MOST_FINDINGS
      ? [`Give the ${MOST_FINDINGS} worst findings, one for each cause.`]
      : []),
    ...(context.state.command ? testProblems(review, context) : []),
  ],
  after({ findings }, context) {
    const placed = findings.flatMap(({ severity, title, why, test, ...claim }): Finding[] => {
      const place = placeOf(context, claim);
      return place ? [{ ...place, severity, title, why, test }] : [];
    });
    return { state: { findings: keepJson("findings", placed), tried: null } };
  },
};

export const proof: Observe<State, Tried | null, "findings" | "none"> = {
  title: "Running the reviewer's tests",
  quiet: true,
  commands: ({ state }) => (state.command ? [state.command] : []),
  async observe(context, bench) {
    const { command, sides } = context.state;
    const { path }: Review = context.steps.read;
    if (!command || !path) return null;
    const text = context.read(context.accepted(testFile(context)));
    const names = findingsOf(context).flatMap(({ test }) => test || []);
    return tryTests(bench, { command, sides: context.json(sides), path: normalPath(path), text }, names);
  },
  after(tried, context) {
    const findings = findingsOf(context).map(({ setAside: _, ...finding }) => ({
      ...finding,
      trial: tried?.trials.find(({ test }) => test === finding.test),
    }));
    const state = { findings: keepJson("findings", findings), tried: tried && context.result("proof") };
    return [{ state }, findings.length > 0 ? "findings" : "none"];
  },
};

export const judge: Critic<State> = {
  id: "FINDINGS",
  title: "Checking each finding",
  rule: "Each criterion is one finding, and its reason is all that is kept of your reply. You cannot open files: take what a finding says of code that you are not shown as true. Ask the user nothing.",
  criteria: (context) =>
    findingsOf(context).map(
      (_, at) =>
        `Finding ${at + 1} is a fault that the change brings in, or fails to mend although it sets out to. Nothing shown contradicts it, its test (if any) expects the right thing, and it is no matter of taste.`,
    ),
  show(context) {
    const { diff, texts } = changeOf(context);
    const findings = findingsOf(context);
    const whole = context.read(diff);
    const named = Object.entries(context.json(texts)).filter(([path]) => findings.some((each) => each.path === path));
    const tried = context.state.tried && context.json(context.state.tried);
    return context.render("judge.md", {
      findings: findings.map(({ title, why, path, line, lines, passage, trial }, at) => ({
        ...{ number: at + 1, title: oneLine(title), why, path, line },
        lines: fenced(lines),
        passage: whole.includes(lines.split("\n")[0] ?? "") ? null : fenced(passage),
        seen: trial?.onNew === "fails" ? trialText(trial) : trial && `Its test "${trial.test}": ${trial.onNew}.`,
      })),
      tests: tried && findings.some(({ trial }) => trial) && fenced(context.read(context.accepted(testFile(context)))),
      output: tried && fenced(tried.output),
      diff: fenced(whole.length > MOST_INLINE ? named.map(([, each]) => each.diff).join("") : whole),
    });
  },
  after({ criteria }, context) {
    const findings = findingsOf(context).map((finding, at) => {
      const answer = criteria.find(({ id }) => id === `C${at + 1}`);
      return answer?.met ? finding : { ...finding, setAside: answer?.reason };
    });
    return { state: { findings: keepJson("findings", findings) } };
  },
};

function testProblems({ path, findings }: Review, context: ReviewContext): string[] {
  if (!path) return ["path: give the path under which your test file runs."];
  const names = findings.flatMap(({ test }) => test || []);
  const misplaced = placeProblem(normalPath(path), context.exists);
  return [...(misplaced ? [misplaced] : []), ...unknownTests(names, context.file(testFile(context)) ?? "")];
}
