import { asText } from "../../protocol/text.ts";
import type { Agent } from "../conversation/vocabulary.ts";
import type { Context } from "./api.ts";
import { Conversation } from "./conversation.ts";
import { ROLE } from "./marks.ts";

export interface Whose {
  conversation: Conversation;
  /** Null for the conversation itself. */
  agent: Agent | null;
}

/** By session id. It is the process's, since a run must outlast a reload of the plugin. */
const known = new Map<string, Whose>();

/** Tells whose a session is, since opencode's hooks name only the session. */
export async function locate(context: Context, stateDir: string, id: string): Promise<Whose> {
  if (!known.has(id)) {
    const { parentID, metadata } = await context.session.get({ sessionID: id });
    const parent = parentID ? await locate(context, stateDir, parentID) : null;
    const whose = parent
      ? { conversation: parent.conversation, agent: { instance: id, role: asText(metadata?.[ROLE]) || null } }
      : { conversation: new Conversation(context, id, stateDir), agent: null };
    if (!known.has(id)) known.set(id, whose);
  }
  const whose = known.get(id) as Whose;
  whose.conversation.context = context;
  whose.conversation.host.cwd = context.location.directory;
  return whose;
}

export function knownConversation(id: string): Conversation | undefined {
  const whose = known.get(id);
  return whose && !whose.agent ? whose.conversation : undefined;
}
