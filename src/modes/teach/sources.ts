import type { Steps } from "../../engine/mode.ts";
import { addSource, failedSources, giveSources, sourcesOf } from "../../engine/sources.ts";
import { userSaid } from "../../engine/user-words.ts";
import { layOut } from "../../evidence/sources/layout.ts";
import { oneLine, visible } from "../../protocol/text.ts";
import type { Memory, TeachScene, TeachTurn } from "./memory.ts";
import { stop, wordOf } from "./words.ts";

/** Less than this is a remark, and nothing to teach from. */
const SHORTEST_PASTE = 200;
/** An answer this long is material, and not only a description of the student. */
export const PASTE_CHARACTERS = 1000;
const MOST_LISTED = 20;
const URL = /^https?:\/\/\S+$/i;
const DOCUMENT = /\.(?:pdf|md|markdown|txt|html?)$/i;
const ROOTED = /^[.~]*\//;

export const sourceSteps: Steps<Memory> = {
  sources: {
    kind: "decide",
    phase: "INTAKE",
    decide(turn) {
      const { topicFile } = turn.memory;
      if (topicFile && sourcesOf(turn).length === 0) {
        turn.remember("topicFile", null);
        giveSources(turn, [topicFile]);
        return "read";
      }
      return sourcesOf(turn).length === 0 || newFailures(turn).length > 0 ? "ask" : "enough";
    },
    routes: { read: "sources", ask: "sources.ask", enough: "intake" },
  },
  "sources.ask": {
    kind: "ask",
    phase: "INTAKE",
    gateId: "SOURCES",
    template: "teach/sources",
    data: (scene) => ({ failed: newFailures(scene), some: sourcesOf(scene).length > 0, unclear: scene.memory.unclear }),
    accept(turn, answer) {
      const word = wordOf(answer);
      if (word === "stop") return stop(turn, "before the lesson began");
      turn.remember("failuresSeen", turn.state.failedSources.length);
      const listed = takeLocations(turn, answer);
      const taken = listed || takeWords(turn, answer);
      if (!listed && taken && answer.length < PASTE_CHARACTERS) userSaid(turn, "The student, on their sources", answer);
      turn.remember("unclear", !taken && !(word && sourcesOf(turn).length > 0));
      return turn.memory.unclear ? "unclear" : "given";
    },
    routes: { given: "sources", unclear: "sources.ask", stop: "sources.ask" },
  },
};

/** Takes an answer in which every line is a file, a folder or a URL. */
export function takeLocations(turn: TeachTurn, answer: string): boolean {
  const lines = answer.split(/[\r\n]+/).map((line) => line.trim().replace(/^(["'`])(.*)\1$/, "$2"));
  const locations = lines.filter(Boolean);
  const meantAsPath = (line: string): boolean =>
    /\s/.test(line) ? DOCUMENT.test(line) && ROOTED.test(line) : DOCUMENT.test(line) || ROOTED.test(line);
  if (!locations.every((line) => URL.test(line) || meantAsPath(line) || turn.world.exists(line))) return false;
  giveSources(turn, locations);
  return true;
}

/** Takes the URLs and documents that a sentence names. */
export function takeMentions(turn: TeachTurn, text: string): boolean {
  const words = (text.match(/"[^"\n]+"|\S+/g) ?? []).map((word) => word.replace(/^["'`(<]+|["'`>.,;:?!]+$/g, ""));
  const locations = words
    .map((word) => (word.includes("(") ? word : word.replace(/\)$/, "")))
    .filter((word) => URL.test(word) || ((DOCUMENT.test(word) || /\w\/$/.test(word)) && turn.world.exists(word)));
  giveSources(turn, [...new Set(locations)]);
  return locations.length > 0;
}

/** A few sentences that name a file ask for that file. They may also be material, so both are taken. */
function takeWords(turn: TeachTurn, answer: string): boolean {
  if (Buffer.byteLength(answer.trim()) < SHORTEST_PASTE) return takeMentions(turn, answer);
  // The links in pasted text are not the student's request to fetch them.
  if (answer.length < PASTE_CHARACTERS) takeMentions(turn, answer.replace(/https?:\/\/\S+/gi, ""));
  return takePaste(turn, answer);
}

export function takePaste(turn: TeachTurn, answer: string): boolean {
  if (Buffer.byteLength(answer.trim()) < SHORTEST_PASTE) return false;
  const text = turn.keep("pasted.txt", layOut(answer));
  const unstated = { finalUrl: null, authors: [], year: null, doi: null, abstractOnly: false, pages: null };
  addSource(turn, {
    ...unstated,
    location: turn.pathOf(text),
    format: "text",
    title: "Pasted text",
    text,
    given: true,
  });
  return true;
}

function newFailures(scene: TeachScene): string[] {
  return failedSources(scene, scene.memory.failuresSeen)
    .slice(0, MOST_LISTED)
    .map(({ location, reason }) => visible(oneLine(`${location}: ${reason}`, 400)));
}
