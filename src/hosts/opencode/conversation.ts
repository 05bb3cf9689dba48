import { isBound } from "../conversation/binding.ts";
import type { Host, HostEvent, Ruling } from "../conversation/vocabulary.ts";
import type { Context, Part, UserMessage } from "./api.ts";

/** The rules share one process here, and a session's lock tells holders apart by process: so one event at a time. */
let latest: Promise<unknown> = Promise.resolve();

/** One top-level opencode session, and what this process knows of it. */
export class Conversation {
  readonly host: Host;
  readonly client: Context["client"];
  /** The latest message. Ours copy its agent and model, since opencode goes on with those of the last. */
  voice: UserMessage | undefined;
  /** The relay's instructions, once a compaction or a restart has put the first ones in doubt. */
  briefing: string | undefined;
  /** The relay's text in the step that is under way. */
  words = "";
  /** A message is waiting that makes opencode go on if this step was to be the last. */
  heldOpen = false;
  /** A nudge that came too late for that. */
  owed: string | undefined;
  /** Notices that wait for the turn to end. */
  unshown: string[] = [];
  /** The ruling on a command whose message opencode has yet to make. */
  commanded: Ruling | undefined;
  /** Code has answered the message that is starting a turn. */
  answered = false;
  /** The turn was ended for that reason, and not by the person. */
  skipped = false;
  /** Settles once opencode has ended that turn. */
  skipping: Promise<unknown> | undefined;
  /** A turn is under way, or a message for the model is about to start one. */
  busy = false;
  interrupted = false;
  /** The step that is under way writes a summary, and is not the relay's. */
  compacting = false;
  private met = false;

  constructor({ client, directory }: Context, id: string, stateDir: string) {
    this.client = client;
    this.host = {
      name: "opencode",
      conversation: id,
      cwd: directory,
      stateDir,
      pid: process.pid,
      displayLimit: Infinity,
    };
  }

  get bound(): boolean {
    return isBound(this.host);
  }

  decide(event: HostEvent): Promise<Ruling> {
    const ruling = latest.then(async () => (await import("../conversation/decide.ts")).decide(this.host, event));
    latest = ruling.catch(() => {});
    return ruling;
  }

  /** opencode has no event for reopening a conversation: one that is bound when the person first speaks was reopened. */
  async meet(): Promise<void> {
    if (!this.met && this.bound) await this.brief("restarted");
    this.met = true;
  }

  async brief(kind: "restarted" | "compacted"): Promise<void> {
    const { decision } = await this.decide({ kind });
    if (decision.kind === "inform") this.briefing = decision.text;
  }

  /** Shows the person text that no model reads. */
  async show(lines: string[]): Promise<void> {
    if (lines.length === 0) return;
    // `opencode run` prints only text that has an end time.
    const time = { start: Date.now(), end: Date.now() };
    await this.post({ type: "text", text: lines.join("\n"), ignored: true, time });
  }

  /** Adds a message without starting a turn. */
  async post(part: Part): Promise<void> {
    await this.client.session.prompt(this.request(part, true));
  }

  async wake(text: string): Promise<void> {
    await this.client.session.promptAsync(this.request({ type: "text", text, synthetic: true }, false));
  }

  private request(part: Part, noReply: boolean) {
    const { agent, model } = this.voice ?? {};
    return {
      path: { id: this.host.conversation },
      body: { agent, model, variant: model?.variant, noReply, parts: [part] },
    };
  }
}
