// Where the person reads what the runtime says. opencode draws an assistant's text as Markdown and a user's literally,
// so this is a user message that no model reads. It grows in place: one added during a turn would be marked QUEUED.
import type { Context, Part, UserMessage } from "./api.ts";

const MARK = "cs-scientist-board";

export const isBoard = ({ metadata }: Part): boolean => Boolean(metadata?.[MARK]);

export class Board {
  private readonly client: Context["client"];
  private readonly session: string;
  private part: Part | undefined;
  private lines: string[] = [];
  private queue: Promise<unknown> = Promise.resolve();

  constructor(client: Context["client"], session: string) {
    this.client = client;
    this.session = session;
  }

  get messageId(): string | undefined {
    return this.part?.messageID;
  }

  /** Begins anew below this message. It copies the agent and model, since opencode goes on with those of the last. */
  openBelow({ agent, model }: UserMessage): Promise<void> {
    return this.inTurn(async () => {
      const parts = [{ type: "text", text: "", ignored: true, metadata: { [MARK]: true } }];
      const body = { agent, model, variant: model.variant, noReply: true, parts };
      const { data } = await this.client.session.prompt({ path: { id: this.session }, body });
      this.part = data?.parts.find(isBoard);
      this.lines = [];
    });
  }

  show(text: string): Promise<void> {
    return this.inTurn(async () => {
      const { part } = this;
      if (!part || text === "") return;
      const isBlock = [text, this.lines.at(-1)].some((line) => line?.trim().includes("\n"));
      this.lines.push(`${isBlock && this.lines.length > 0 ? "\n" : ""}${text.replace(/\n+$/, "")}`);
      await this.put({ ...part, text: this.lines.join("\n") });
      // `opencode run` prints a part whenever it is saved with an end time. The terminal UI hides this copy.
      const id = `${part.id}${String(this.lines.length).padStart(5, "0")}`;
      await this.put({ ...part, id, text, synthetic: true, time: { start: Date.now(), end: Date.now() } });
    });
  }

  private async put(part: Part): Promise<void> {
    const url = `/session/${part.sessionID}/message/${part.messageID}/part/${part.id}`;
    await this.client._client.patch({ url, body: part });
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }
}
