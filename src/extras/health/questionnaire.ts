import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { render } from "../../loader/render.ts";
import { errorCode } from "../../protocol/fault.ts";
import { readJsonIfSound, writeWhole } from "../../store/files.ts";
import { projectStateFile } from "../../store/user-state.ts";

export const QUESTIONS = ["kind", "stack", "architecture", "run", "done", "never", "decisions", "constraints"];
const DRAFT = "health/answers.json";

/** In the order of QUESTIONS, as far as the person has come. A skipped one is empty. */
export function savedAnswers(root: string): string[] {
  const saved = readJsonIfSound<unknown>(projectStateFile(root, DRAFT));
  const isSound = Array.isArray(saved) && saved.every((answer) => typeof answer === "string");
  // Questions that were only skipped are no progress to keep.
  return isSound && saved.some(Boolean) ? saved : [];
}

/** Outside the project, which gets no file until the person has finished. */
export function saveAnswers(root: string, answers: string[]): void {
  writeWhole(projectStateFile(root, DRAFT), JSON.stringify(answers));
}

export function questionText(at: number): string {
  return render("health/question", { [QUESTIONS[at] ?? ""]: true, number: at + 1, of: QUESTIONS.length }).trimEnd();
}

/** Returns what to tell the person. */
export function writeAgentsFile(root: string, answers: string[]): string {
  const given = Object.fromEntries(QUESTIONS.map((id, at) => [id, answers[at] ?? ""]));
  const text = render("health/agents-file", { ...given, project: given.kind || given.stack || given.architecture });
  const written = answers.some(Boolean);
  try {
    if (written) writeFileSync(join(root, "AGENTS.md"), text, { flag: "wx" });
  } catch (error) {
    const copy = projectStateFile(root, "health/AGENTS.md");
    writeWhole(copy, text);
    const failure = { copy, exists: errorCode(error) === "EEXIST", problem: (error as Error).message };
    return render("health/agents-outcome", failure).trimEnd();
  }
  rmSync(projectStateFile(root, DRAFT), { force: true });
  return render("health/agents-outcome", { written }).trimEnd();
}
