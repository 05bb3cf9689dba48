import { isBound } from "../conversation/binding.ts";
import type { Services } from "../conversation/serve.ts";
import type { Decision, Host, HostEvent } from "../conversation/vocabulary.ts";
import type { Context, UserMessage } from "./api.ts";
import { Board } from "./board.ts";
import { inTurn } from "./in-turn.ts";
import { Turn } from "./turn.ts";

const TOAST_MS = 10_000;

/** One top-level opencode session, and what this process knows of it. */
export class Conversation {
  readonly host: Host;
  readonly board: Board;
  readonly turn: Turn;
  /** That of the person's latest message. */
  model: UserMessage["model"] | undefined;
  /** Settles once the loop has ended and its orders are carried out. */
  private serving: Promise<void> | undefined;
  private readonly client: Context["client"];
  private met = false;

  constructor({ client, directory }: Context, id: string, stateDir: string) {
    this.host = { name: "opencode", conversation: id, cwd: directory, stateDir, pid: process.pid };
    this.client = client;
    this.board = new Board(client, id);
    this.turn = new Turn(client, id);
  }

  get bound(): boolean {
    return isBound(this.host);
  }

  get atWork(): boolean {
    return this.serving !== undefined;
  }

  decide(event: HostEvent): Promise<Decision> {
    return inTurn(async () => (await import("../conversation/decide.ts")).decide(this.host, event));
  }

  /**
   * opencode has no event for reopening a conversation: one that is bound when the person first speaks was reopened.
   * They have spoken by then, so there is no use in telling them what to type.
   */
  async meet(): Promise<void> {
    if (!this.met && this.bound) await this.decide({ kind: "restarted" });
    this.met = true;
  }

  /** Carries the loop's orders out in the background. */
  serve(callAgent: Services["callAgent"]): void {
    const show = (text: string) => this.board.show(text);
    const serving = Promise.all([import("../conversation/serve.ts"), import("../conversation/link.ts"), this.serving])
      .then(([{ serve }, { linkTo }]) => serve(linkTo(this.host), { callAgent, show }))
      .catch((error) => show(`${error?.message ?? error}\nTo go on, type /cs-scientist resume.`).catch(() => {}))
      .finally(() => {
        if (this.serving === serving) this.serving = undefined;
      });
    this.serving = serving;
  }

  /** For a person who may be looking at another conversation. */
  async callBack(news: string): Promise<void> {
    const { data } = await this.client.session.get({ path: { id: this.host.conversation } });
    const message = `${news} in the conversation "${data?.title}". /sessions opens it.`;
    if (data) await this.client.tui.showToast({ body: { message, variant: "info", duration: TOAST_MS } });
  }

  async workDone(): Promise<void> {
    while (this.serving) await this.serving;
  }
}
