import { existsSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { State } from "../../engine/state.ts";
import { decodeText } from "../../protocol/text.ts";
import { readUpTo } from "../../runtime/world.ts";
import type { Place } from "../../store/project.ts";

/** A learn session's topic is its question's path. Only the folder of questions is read: the page may be sent on. */
export function topicText({ root }: Place, { mode, topic, settings }: State): string {
  const path = resolve(root, topic);
  if (mode !== "learn" || !existsSync(path)) return topic;
  if (!realpathSync(path).startsWith(join(realpathSync(root), "input", "questions") + sep)) return topic;
  const bytes = readUpTo(path, settings.limits.topic_bytes);
  return (bytes && decodeText(bytes).trim()) || topic;
}
