// Claude Code may give a hook a scheduled prompt, which a model wrote, just as it gives one that the person typed.
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Payload } from "./payload.ts";

interface Row {
  subtype?: string;
  prompt?: string;
  message?: { content?: string | { name?: string; input?: { prompt?: string } }[] };
}

/** The transcript is written a moment late. */
const FLUSH_MS = 250;
const SCHEDULING = /scheduled_task_fire|CronCreate|ScheduleWakeup/;

/** Whether the transcript has this very text as one that was scheduled, or that a timer sent. */
export async function isScheduled({ source, prompt = "", transcript_path: path }: Payload): Promise<boolean> {
  if (source !== undefined || !path) return false;
  await sleep(FLUSH_MS);
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n") : [];
  const prompts = lines.filter((line) => SCHEDULING.test(line)).flatMap(promptsIn);
  return prompts.some((scheduled) => squeezed(scheduled) === squeezed(prompt));
}

function promptsIn(line: string): string[] {
  try {
    const { subtype, prompt, message }: Row = JSON.parse(line);
    const calls = Array.isArray(message?.content) ? message.content : [];
    const scheduled = calls.filter(({ name = "" }) => SCHEDULING.test(name)).map(({ input }) => input?.prompt);
    return (subtype === "scheduled_task_fire" ? [prompt] : scheduled).filter((text) => typeof text === "string");
  } catch {
    // The last line may be half written.
    return [];
  }
}

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();
