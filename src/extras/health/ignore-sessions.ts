import { appendFileSync, existsSync, lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { git } from "../../evidence/project/git.ts";
import { SESSIONS_FOLDER, sessionPath } from "../../protocol/paths.ts";

/** `kept`: a rule lets them in, or one is tracked already, so somebody wants them in git. */
export type SessionsInGit = "no_repository" | "ignored" | "kept" | "exposed";

export interface IgnoreRule {
  file: string;
  rule: string;
}

/** Fits every session's name, and neither config.json nor anything else that is kept beside them. */
const SESSIONS = "*_*_*";
const ANY_SESSION = "topic_mode_20000101";
const INNER = { folder: `${SESSIONS_FOLDER}/`, rule: `/${SESSIONS}/` };
const OUTER = { folder: "", rule: `/${SESSIONS_FOLDER}/${SESSIONS}/` };

export async function sessionsInGit(root: string): Promise<SessionsInGit> {
  if (!inRepository(root)) return "no_repository";
  const { default: ignore } = await import("ignore");
  // With no extension, so that a rule for one type of file does not pass for a rule about the folder.
  const probe = sessionPath(ANY_SESSION, "file");
  let letIn = false;
  for (const { folder } of [INNER, OUTER]) {
    const rules = ignore({ ignorecase: false }).add(rulesAsGitReads(join(root, folder, ".gitignore")) ?? "");
    if (rules.ignores(probe.slice(folder.length)) && !letIn) return "ignored";
    const paths = [probe, `${dirname(probe)}/`, INNER.folder].map((path) => path.slice(folder.length));
    letIn ||= paths.some((path) => path !== "" && rules.test(path).unignored);
  }
  // Only git knows the user's own rules and those of the folders above.
  const [ignored, tracked] = await Promise.all([
    git(root, ["check-ignore", "--quiet", probe]),
    git(root, ["ls-files", "--", `:(glob)${sessionPath(SESSIONS, "*")}`]),
  ]);
  if (ignored) return "ignored";
  return letIn || tracked?.length ? "kept" : "exposed";
}

/** The project's own file if git can read it, else one beside the sessions; null if neither will do. */
export function ignoreRule(root: string): IgnoreRule | null {
  const places = [OUTER, INNER].map(({ folder, rule }) => ({ file: `${folder}.gitignore`, rule }));
  return places.find(({ file }) => rulesAsGitReads(join(root, file)) !== null) ?? null;
}

/** Only appends, so every byte that was there stays. */
export function addRule(root: string, { file, rule }: IgnoreRule): void {
  const path = join(root, file);
  const before = rulesAsGitReads(path) ?? "";
  if (before.split(/\r?\n/).includes(rule)) return;
  const newline = before.includes("\r\n") ? "\r\n" : "\n";
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, `${before === "" || before.endsWith("\n") ? "" : newline}${rule}${newline}`);
}

/** Empty if there is no file. Null for one that git gets no rules from: it follows no link and decodes no UTF-16. */
export function rulesAsGitReads(path: string): string | null {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return "";
    const bytes = stats.isFile() ? readFileSync(path) : null;
    return !bytes || bytes.includes(0) ? null : bytes.toString().replace(/^\ufeff/, "");
  } catch {
    return null;
  }
}

function inRepository(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && inRepository(dirname(folder)));
}
