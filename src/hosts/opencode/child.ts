// One turn of a child session, and what only opencode's events tell of it.
import type { BusEvent, Context, HostError, Message } from "./api.ts";

/** An abort that comes before the turn has begun does nothing. */
const ABORT_AGAIN_MS = 500;

export class Child {
  /** The open permission prompts by id, each with what it asks for. */
  readonly prompts = new Map<string, string>();
  /** What the person refused. */
  refused: string | undefined;
  private error: HostError | undefined;
  private aborting: NodeJS.Timeout | undefined;
  private ended = false;
  private readonly client: Context["client"];
  private readonly path: { id: string };

  constructor(client: Context["client"], id: string) {
    this.client = client;
    this.path = { id };
  }

  /** Gives the last message, or the error that ended the turn. */
  async run(body: object): Promise<{ message?: Message; error?: HostError }> {
    try {
      const { data, error } = await this.client.session.prompt({ path: this.path, body });
      // The server's own answer says only that its log has the cause.
      return data ? { message: data, error: data.info.error } : { error: this.error ?? error };
    } finally {
      this.ended = true;
      clearInterval(this.aborting);
    }
  }

  note({ type, properties: { id = "", permission, patterns = [], requestID = "", reply, error } }: BusEvent): void {
    if (type === "session.error") this.error ??= error;
    if (type === "permission.asked") this.prompts.set(id, `${permission}: ${patterns.join(", ")}`);
    if (type !== "permission.replied") return;
    if (reply === "reject") this.refused ??= this.prompts.get(requestID);
    this.prompts.delete(requestID);
  }

  async answerPrompts(reply: "once" | "reject"): Promise<void> {
    for (const id of [...this.prompts.keys()])
      await this.client._client.post({ url: `/permission/${id}/reply`, body: { reply } });
  }

  get wasStopped(): boolean {
    return this.aborting !== undefined;
  }

  stop(): void {
    if (this.ended || this.aborting) return;
    // The terminal UI would go on showing the prompt of an agent that has ended.
    const abort = () =>
      this.answerPrompts("reject")
        .then(() => this.client.session.abort({ path: this.path }))
        .catch(() => {});
    this.aborting = setInterval(abort, ABORT_AGAIN_MS);
    void abort();
  }
}
