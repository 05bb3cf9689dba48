// opencode starts a turn for every message, also for one that code has answered. That turn is held just before its model
// call while the runtime works, and then ended. So the person sees a spinner and can press Esc, and `opencode run` waits.
import type { Context, Message } from "./api.ts";
import { isBoard } from "./board.ts";

interface Hold {
  /** The user message that the turn answers. */
  parent: string;
  ended?: Promise<unknown>;
}

export class Turn {
  /** The conversation's own model is at work on a message of the person's. */
  modelAtWork = false;
  /** The step that comes next writes a summary. */
  compacting = false;
  private hold: Hold | undefined;
  private readonly client: Context["client"];
  private readonly id: string;

  constructor(client: Context["client"], id: string) {
    this.client = client;
    this.id = id;
  }

  /** Resolves at once if the model has something to answer. Otherwise the turn has been ended by then. */
  async beforeModel(messages: Message[], workDone: () => Promise<void>): Promise<void> {
    const { compacting } = this;
    this.compacting = false;
    const last = messages.findLast(({ info }) => info.role === "user");
    if (compacting || !last?.parts.some(isBoard)) return;
    if (this.modelAtWork && !hasFinished(messages)) return;
    const hold = { parent: last.info.id };
    this.hold = hold;
    await workDone();
    await this.end(hold);
  }

  /** opencode would add a new message to the held turn, and never act on it. */
  async release(): Promise<void> {
    if (this.hold) await this.end(this.hold);
  }

  /** Takes the news that the turn for this message was aborted, held or not yet. True, once, if the person did it. */
  wasInterrupted(parent: string): boolean {
    const hold: Hold = this.hold?.parent === parent ? this.hold : { parent };
    if (hold.ended) return false;
    hold.ended = Promise.resolve();
    this.hold = hold;
    return true;
  }

  private end(hold: Hold): Promise<unknown> {
    hold.ended ??= this.abort(hold);
    return hold.ended;
  }

  /** A throw would end the turn too, but as a server error. The empty reply goes, or it would read "interrupted". */
  private async abort({ parent }: Hold): Promise<void> {
    const { client, id } = this;
    await client.session.abort({ path: { id } });
    const [reply] = (await client.session.messages({ path: { id }, query: { limit: 1 } })).data ?? [];
    if (reply?.info.parentID === parent && reply.parts.length === 0)
      await client._client.delete({ url: `/session/${id}/message/${reply.info.id}` });
  }
}

/** Whether the model has answered all but what code has. */
function hasFinished(messages: Message[]): boolean {
  const isCodes = ({ parts }: Message) => parts.some(isBoard) || parts.every(({ ignored }) => ignored);
  return messages.findLast((message) => !isCodes(message))?.info.finish === "stop";
}
