import { appendFileSync, rmSync } from "node:fs";
import { answerFile, sessionPath } from "../../../protocol/paths.ts";
import { readScratch, scratchPath } from "../binding.ts";
import { noticesSize, postNotices } from "../notices.ts";
import { isRepeatedIn } from "../question.ts";
import type { Session } from "../session.ts";
import type { Host } from "../vocabulary.ts";

const UNSAID = "unsaid";

/** By the host's own display where that can show it whole. Otherwise the relay must repeat it when its turn ends. */
export function showTheGuidesAnswer({ host, place }: Session, id: string, answer: string): void {
  const shown = `The answer to your question ${id}:\n${answer}`;
  if (shown.length + noticesSize(host) <= host.displayLimit) {
    postNotices(host, [shown]);
    return;
  }
  postNotices(host, [`The answer to your question ${id} is in ${sessionPath(place.id, answerFile(id))}`]);
  appendFileSync(scratchPath(host, UNSAID), `${answer.trim()}\n\n`);
}

/** What the relay has yet to repeat, ready to stand before other words. It is asked once: the person has the path. */
export function takeUnsaid(host: Host, lastMessage: string): string {
  const unsaid = readScratch(host, UNSAID) ?? "";
  rmSync(scratchPath(host, UNSAID), { force: true });
  return isRepeatedIn(lastMessage, unsaid.trim()) ? "" : unsaid;
}
