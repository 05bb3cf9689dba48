import { isBound } from "../conversation/binding.ts";
import { decide } from "../conversation/decide.ts";
import { linkTo } from "../conversation/link.ts";
import { type Services, serve } from "../conversation/serve.ts";
import type { Decision, Host, HostEvent } from "../conversation/vocabulary.ts";
import { inTurn } from "../opencode/in-turn.ts";
import type { Context } from "./api.ts";
import { callChild } from "./children.ts";
import { PRIVATE } from "./marks.ts";
import { environmentOf } from "./shells.ts";

/** One top-level opencode session, and what this process knows of it. */
export class Conversation {
  readonly host: Host;
  /** Replaced when opencode loads the plugin again. */
  context: Context;
  /** The person has spoken here since this process began. */
  met = false;
  /** A prompt skill was used, so its shells need the command. */
  usedSkill = false;
  /** What the runtime is doing for the person now. */
  readonly work = new Set<Promise<void>>();

  constructor(context: Context, id: string, stateDir: string) {
    this.context = context;
    this.host = { name: "opencode", conversation: id, cwd: context.location.directory, stateDir, pid: process.pid };
  }

  get id(): string {
    return this.host.conversation;
  }

  /** For what the person does. */
  async decide(event: HostEvent): Promise<Decision> {
    const { agent } = await this.context.session.get({ sessionID: this.id });
    Object.assign(this.host, { planMode: agent === "plan", env: await environmentOf(this.context, this.id) });
    return inTurn(async () => {
      // opencode has no event for reopening a conversation: one that is bound when the person first speaks was reopened.
      if (!this.met && isBound(this.host)) await decide(this.host, { kind: "restarted" });
      this.met = true;
      return decide(this.host, event);
    });
  }

  close(): Promise<Decision> {
    return inTurn(() => decide(this.host, { kind: "closed" }));
  }

  /** Once `ready`, shows the runtime's reply and serves its loop. */
  reply(text: string, ready: Promise<unknown> = Promise.resolve()): void {
    const services: Services = {
      callAgent: (call, tell, stopped) => callChild(this, call, tell, stopped),
      show: (text) => this.show(text),
    };
    const job = ready
      .then(() => this.show(text))
      .then(() => serve(linkTo(this.host), services))
      .catch((error) => this.show(`${error.message}\nTo go on, type /cs-scientist resume.`))
      // The conversation itself is gone.
      .catch(() => {})
      .finally(() => this.work.delete(job));
    this.work.add(job);
  }

  /** The person sees a description literally. Only the text could reach a model. */
  async show(description: string): Promise<void> {
    if (description === "") return;
    const metadata = { [PRIVATE]: true };
    await this.context.session.synthetic({ sessionID: this.id, text: "", description, metadata, resume: false });
  }
}
