import { type Changes, type Exists, type Inbox, type Request, stamp } from "cs-scientist/mode";
import type { LearnContext, State } from "./pack.ts";
import { record } from "./run-record.ts";

export const inbox: Inbox = {
  folder: "input/questions",
  pathFor: (request, exists) => questionPath(freeName(request, exists)),
  isWaiting: (path, exists) => exists(path) && !exists(`output/${nameOfQuestion(path) ?? ""}`),
};

/** The question's path. */
export function topic(request: Request, exists: Exists): string {
  return request.path ?? inbox.pathFor(request, exists);
}

/** Saves the question. From here on only its path travels. */
export function start(request: Request, { exists, session }: LearnContext): Changes<State> {
  const saved = request.path && !request.name ? nameOfQuestion(request.path) : null;
  const name = saved && !exists(`output/${saved}`) ? saved : freeName(request, exists);
  const source = topic(request, exists);
  // Agents' tools read UTF-8 only.
  const isUtf8 = !new TextDecoder().decode(request.bytes).includes("\ufffd");
  const readable = isUtf8 ? source : `${session.folder}/question-utf8.md`;
  return [
    !request.path && { write: { [source]: request.bytes } },
    readable !== source && { write: { [readable]: request.text } },
    { verifier: "An evaluator's scores against a contract written first; no claim is verified (level 4)" },
    { state: { name, source, readable } },
    record("project_started", { project: name, source, output: `output/${name}` }),
  ];
}

function questionPath(name: string): string {
  return `${inbox.folder}/question-source-${name}.md`;
}

/** The name that a saved question shares with its first pack. Null for any other file. */
function nameOfQuestion(path: string): string | null {
  const name = /question-source-([a-z0-9][a-z0-9-]*)\.md$/.exec(path)?.[1];
  return name && path === questionPath(name) ? name : null;
}

function freeName({ name, words, at }: Request, exists: Exists): string {
  const subject = words.length < 2 ? [...words, "study", "pack"].slice(0, 2) : words.slice(0, 5);
  for (let copy = 1; ; copy++) {
    const numbered = copy > 1 ? [...subject.slice(0, 4), copy] : subject;
    const free = name ? `${name}${copy > 1 ? `-${copy}` : ""}` : `${numbered.join("-")}-${stamp(at).replace(" ", "-")}`;
    if (!exists(`output/${free}`) && !exists(questionPath(free))) return free;
  }
}
