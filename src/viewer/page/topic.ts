import { existsSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { State } from "../../engine/state.ts";
import { readUpTo } from "../../evidence/read-up-to.ts";
import { decodeText } from "../../protocol/text.ts";
import type { Place } from "../../store/project.ts";

/** In a mode with an inbox, the topic is a request's path. Only the inbox is read: the page may be sent on. */
export function topicText({ root }: Place, { graph, topic, settings }: State): string {
  const path = resolve(root, topic);
  if (!graph?.inbox || !existsSync(path)) return topic;
  if (!realpathSync(path).startsWith(join(realpathSync(root), graph.inbox) + sep)) return topic;
  const bytes = readUpTo(path, settings.limits.topic_bytes);
  return (bytes && decodeText(bytes).trim()) || topic;
}
