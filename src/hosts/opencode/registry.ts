import type { Agent } from "../conversation/vocabulary.ts";
import type { BusEvent, Context } from "./api.ts";
import { Conversation } from "./conversation.ts";

/** Tells whose a session is, since opencode's hooks name only the session. */
export class Registry {
  readonly conversations = new Map<string, Conversation>();
  /** By session: the calls that are under way, each listening for its child's events. */
  readonly listeners = new Map<string, (event: BusEvent) => Promise<void>>();
  readonly client: Context["client"];
  /** The roles whose agent is the installed one, and not the user's own of that name. */
  installed: string[] = [];
  private readonly children = new Map<string, { conversation: Conversation; agent: Agent }>();
  private readonly context: Context;
  private readonly stateDir: string;

  constructor(context: Context, stateDir: string) {
    this.context = context;
    this.client = context.client;
    this.stateDir = stateDir;
  }

  async locate(id: string): Promise<{ conversation: Conversation; agent: Agent | null }> {
    const child = this.children.get(id);
    if (child) return child;
    const info = this.conversations.has(id) ? undefined : (await this.client.session.get({ path: { id } })).data;
    if (info?.parentID) {
      // One of ours is still ours after a restart, when no call knows it.
      const role = this.installed.find((name) => name === info.agent) ?? null;
      return this.adopt((await this.locate(info.parentID)).conversation, { instance: id, role });
    }
    const conversation = this.conversations.get(id) ?? new Conversation(this.context, id, this.stateDir);
    this.conversations.set(id, conversation);
    return { conversation, agent: null };
  }

  adopt(conversation: Conversation, agent: Agent): { conversation: Conversation; agent: Agent } {
    this.children.set(agent.instance, { conversation, agent });
    return { conversation, agent };
  }

  roleOf(id: string): string | null {
    return this.children.get(id)?.agent.role ?? null;
  }
}
