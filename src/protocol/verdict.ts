import { listItems, readEnvelope } from "./envelope.ts";
import type { Reading } from "./reading.ts";
import { oneLine } from "./text.ts";

export const VERDICTS = ["PASS", "FAIL", "HUMAN_REQUIRED"] as const;
export const DIAGNOSIS_FIELDS = ["ROOT_CAUSE", "CORRECTION", "WHY_APPROACH_FAILED"] as const;
export const DEFENCE_FIELDS = ["CASE", "BEST_WHEN", "WEAKNESS"] as const;
export const RULING_FIELDS = ["SYNTHESIS", "NOT_RECOMMENDED_IF", "FOR_CURRENT_CONTEXT"] as const;
export const COUNCIL_SEATS = ["A", "B", "C"];
/** About 800 tokens. */
export const COUNCIL_BRIEF_CHARACTERS = 3200;
export const VERDICT_FIELDS = ["VERDICT", "GATE", "CRITERIA", "FAILURES", "HUMAN_QUESTIONS", "PASS_NOTES"] as const;

export interface Verdict {
  verdict: (typeof VERDICTS)[number];
  criteria: { id: string; met: boolean; reason: string }[];
  failures: { kind: "method" | "domain"; text: string }[];
  questions: string[];
}

/** Reads a critic's reply, and refuses one that does not add up. One that was accepted before is read with no criteria. */
export function readVerdict(reply: string, gate: string | null, criteriaCount: number): Reading<Verdict> {
  const envelope = readEnvelope(reply, VERDICT_FIELDS);
  if ("problems" in envelope) return envelope;
  const fields = envelope.value;
  const problems: string[] = [];
  const found = (text: string): string => (text ? `"${oneLine(text, 60)}"` : "none");

  const verdict = VERDICTS.find((word) => word === bare(fields.VERDICT));
  if (!verdict) problems.push(`VERDICT: expected one of ${VERDICTS.join(", ")} alone, found ${found(fields.VERDICT)}`);
  if (gate !== null && bare(fields.GATE) !== gate) problems.push(`GATE: expected ${gate}, found ${found(fields.GATE)}`);

  const criteria = listItems(fields.CRITERIA).flatMap(readCriterion);
  for (let number = 1; number <= criteriaCount; number++) {
    const answers = criteria.filter(({ id }) => id === `C${number}`);
    if (answers.length !== 1 || !answers[0]?.reason) {
      problems.push(`CRITERIA: expected one line "- C${number}: met" or "- C${number}: unmet", followed by a reason`);
    }
  }

  const failures = listItems(fields.FAILURES).flatMap((text): Verdict["failures"] => {
    const kind = /\[(method|domain)\]/i.exec(text)?.[1]?.toLowerCase();
    if (kind === "method" || kind === "domain") return [{ kind, text }];
    problems.push(`FAILURES: expected [method] or [domain] on ${found(text)}; with no failures, write "none"`);
    return [];
  });
  const questions = listItems(fields.HUMAN_QUESTIONS);
  const unmet = criteria.filter(({ met }) => !met).map(({ id }) => id);

  if (verdict === "PASS" && unmet.length > 0) problems.push(`PASS needs every criterion met, found ${unmet} unmet`);
  if (verdict === "PASS" && failures.length > 0)
    problems.push("PASS needs FAILURES to be none; remarks go in PASS_NOTES");
  if (verdict === "FAIL" && (failures.length === 0 || unmet.length === 0)) {
    problems.push("FAIL needs an unmet criterion and at least one entry under FAILURES");
  }
  if (verdict === "HUMAN_REQUIRED" && questions.length === 0) {
    problems.push("HUMAN_REQUIRED needs at least one entry under HUMAN_QUESTIONS");
  }
  if (verdict === "PASS" && criteriaCount > 0 && problems.length === 0) {
    const dissent = dissentIn(reply, fields.PASS_NOTES);
    if (dissent)
      problems.push(`PASS is contradicted by the line ${found(dissent)}; give one verdict, and quote no other`);
  }
  return verdict && problems.length === 0 ? { value: { verdict, criteria, failures, questions } } : { problems };
}

/** The CRITERIA field of a critic's task, numbered as its reply must answer them. */
export function criteriaList(criteria: string[]): string {
  return criteria.map((criterion, at) => `- C${at + 1}: ${criterion}\n`).join("");
}

/** All that a critic holds against the work. */
export function objections({ failures, questions }: Verdict): string[] {
  return [...failures.map(({ text }) => text), ...questions];
}

/** A critic may quote a PASS that the artifact holds, while its own verdict stands where no field is read. */
function dissentIn(reply: string, notes: string): string | undefined {
  const linesOf = (text: string): string[] =>
    text.split(/[\r\n]+/).map((line) => line.replace(/^[\s>#*_`•+.)\d-]+/, "").trim());
  const remarks = new Set(linesOf(notes));
  return linesOf(reply).find(
    (line) =>
      /^(?:VERDICT[\s*_`:：]+(?:FAIL|HUMAN_REQUIRED)\b|(?:FAIL|HUMAN_REQUIRED)[*_`.]*$)/i.test(line) ||
      readCriterion(line)[0]?.met === false ||
      (/^\[(?:method|domain)\]/i.test(line) && !remarks.has(line)),
  );
}

function bare(field: string): string {
  return field.replace(/[*`.]/g, "").trim().toUpperCase();
}

/** Emphasis is dropped around the id and the word only: in the reason, an asterisk may be arithmetic. */
function readCriterion(item: string): Verdict["criteria"] {
  const head = /^[*`]*(C\d+)(?:[*`]* ?\([^)]*\))?[ :：–—*`-]+(met|unmet|not met)\b(?![*`]* ?[/|])[.:]?[*`]*(.*)$/i;
  const [, id, word, reason = ""] = head.exec(oneLine(item)) ?? [];
  if (!id || !word) return [];
  return [{ id: id.toUpperCase(), met: word.toLowerCase() === "met", reason: reason.replace(/^[ :：,.;–—-]+/, "") }];
}
