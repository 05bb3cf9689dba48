import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { render } from "../../../loader/render.ts";
import { badInput } from "../../../protocol/fault.ts";
import { projectPath } from "../../../runtime/intake.ts";
import { INBOX_MODE, newestQuestion, questionLimit, saveQuestion } from "../../../runtime/questions.ts";
import { findRoot } from "../../../store/project.ts";
import { readBinding, unbind } from "../binding.ts";
import { openMode } from "../opening.ts";
import { parseStartWords, type StartOptions, unquote } from "../option-words.ts";
import { boundPlace, refuseSecondSession, startSession } from "../take-session.ts";
import { alsoShow, type Decision, type Host, withhold } from "../vocabulary.ts";
import { readClipboard } from "./clipboard.ts";
import { justSaved, noteSaved, takeSavedEarlier } from "./just-saved.ts";
import type { Trigger } from "./parse.ts";

export async function carryOut(host: Host, { effect, words, text }: Trigger): Promise<Decision> {
  const root = findRoot(host.cwd);
  dropOpening(host);
  if (effect === "ask" && text !== "") return save(host, root, text);
  refuseSecondSession(host);
  if (effect === "ask") {
    // Only the word alone may read the clipboard: with more, the question was left out by mistake.
    if (words.toLowerCase() !== "+ask") throw badInput(`${words} has no question after it. Type ${words} QUESTION.`);
    return startJustSaved(host, root);
  }
  if (effect !== "start") return openMode(host, effect, text);
  const { topic, ...options } = parseStartWords(text, INBOX_MODE);
  return startFile(host, root, topic ? locate(host, root, topic) : newestQuestion(root), options);
}

async function save(host: Host, root: string, text: string): Promise<Decision> {
  const path = await saveQuestion(root, Buffer.from(text));
  noteSaved(host, root, path);
  return withhold(render("conversation/question-saved", { path, session: boundPlace(host)?.id ?? null }).trimEnd());
}

/** An opening that was left waiting would take the next ordinary message for its topic. */
function dropOpening(host: Host): void {
  try {
    if (readBinding(host)?.stage !== "session") unbind(host);
  } catch {
    // A damaged binding stays closed, and is no reason to lose a question.
  }
}

async function startJustSaved(host: Host, root: string): Promise<Decision> {
  const saved = await justSaved(host, root);
  if (saved) return startFile(host, root, join(root, saved));
  // They may mean that question, while the clipboard holds anything at all.
  const earlier = await takeSavedEarlier(host, root);
  if (earlier) {
    throw badInput(
      `${earlier} was saved earlier and has not been started. Type +start ${earlier} for that, or +ask again for the clipboard.`,
    );
  }
  const path = await saveQuestion(root, await readClipboard(questionLimit(root)), "The clipboard");
  noteSaved(host, root, path);
  return startFile(host, root, join(root, path), {}, ", saved from the clipboard");
}

async function startFile(
  host: Host,
  root: string,
  file: string,
  options: StartOptions = {},
  origin = "",
): Promise<Decision> {
  const decision = await startSession(host, INBOX_MODE.name, file, options);
  return alsoShow(decision, [`The question is ${projectPath(root, file)}${origin}.`]);
}

/** Takes a path as people give one: quoted, picked with @, dragged into a terminal, or copied from our own message. */
function locate(host: Host, root: string, typed: string): string {
  const named = unquote(typed);
  const spellings = [named, unquote(named.replace(/^@/, "")), named.replaceAll("\\ ", " ")];
  const file = spellings
    .map((path) => (/^~[/\\]/.test(path) ? join(homedir(), path.slice(2)) : path))
    .flatMap((path) => [resolve(host.cwd, path), resolve(root, path)])
    .find(existsSync);
  if (file && statSync(file).isFile()) return file;
  const why = file ? "is not a regular file" : `does not exist (looked in ${host.cwd})`;
  throw badInput(`${named} ${why}. Check the path, or type +start alone for the newest saved question.`);
}
