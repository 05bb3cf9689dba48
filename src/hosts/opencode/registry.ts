import type { Agent, Decision } from "../conversation/vocabulary.ts";
import type { Context } from "./api.ts";
import { Conversation } from "./conversation.ts";

/** A task call that carries an action, from the ruling until the call ends. */
export interface Errand {
  call: string;
  conversation: Conversation;
  order: Extract<Decision, { kind: "dispatch" | "resume" }>;
  /** The child session, once it has begun. */
  instance?: string;
  reply: { message: string; text: string };
  failed: boolean;
  timer?: NodeJS.Timeout;
}

/** Tells whose a session is, since opencode's hooks name only the session. */
export class Registry {
  /** By call id. */
  readonly errands = new Map<string, Errand>();
  readonly conversations = new Map<string, Conversation>();
  /** The roles whose agent is the installed one, and not the user's own of that name. */
  installed: string[] = [];
  private readonly children = new Map<string, { conversation: Conversation; agent: Agent }>();
  private readonly context: Context;
  private readonly stateDir: string;

  constructor(context: Context, stateDir: string) {
    this.context = context;
    this.stateDir = stateDir;
  }

  async locate(id: string): Promise<{ conversation: Conversation; agent: Agent | null }> {
    const child = this.children.get(id);
    if (child) return child;
    const parent = this.conversations.has(id)
      ? undefined
      : (await this.context.client.session.get({ path: { id } })).data?.parentID;
    if (parent) {
      const outsider = { conversation: (await this.locate(parent)).conversation, agent: { instance: id, role: null } };
      this.children.set(id, outsider);
      return outsider;
    }
    const conversation = this.conversations.get(id) ?? new Conversation(this.context, id, this.stateDir);
    this.conversations.set(id, conversation);
    return { conversation, agent: null };
  }

  adopt(errand: Errand, instance: string): Agent {
    const agent = { instance, role: errand.order.role };
    errand.instance = instance;
    this.children.set(instance, { conversation: errand.conversation, agent });
    return agent;
  }

  roleOf(id: string): string | null {
    return this.children.get(id)?.agent.role ?? null;
  }

  errandOf(instance: string): Errand | undefined {
    return [...this.errands.values()].find((errand) => errand.instance === instance);
  }

  close(call: string): Errand | undefined {
    const errand = this.errands.get(call);
    clearTimeout(errand?.timer);
    this.errands.delete(call);
    return errand;
  }
}
