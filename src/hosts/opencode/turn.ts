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
  private readonly abort: () => Promise<unknown>;

  constructor(client: Context["client"], id: string) {
    this.abort = () => client.session.abort({ path: { id } });
  }

  /** Resolves at once if the model has something to answer. Otherwise the turn has been ended by then. */
  async beforeModel(messages: Message[], workDone: () => Promise<void>): Promise<void> {
    const { compacting } = this;
    this.compacting = false;
    const last = messages.findLast(({ info }) => info.role === "user");
    if (compacting || !last?.parts.every(isForThePerson) || !messages.some(({ parts }) => parts.some(isBoard))) return;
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

  /** Takes the news that the turn for this message was ended. True if the person ended it while it was held. */
  wasInterrupted(parent: string | undefined): boolean {
    const { hold } = this;
    if (!hold || hold.ended || hold.parent !== parent) return false;
    hold.ended = Promise.resolve();
    return true;
  }

  /** A throw would end the turn too, but opencode reports one as a server error. */
  private async end(hold: Hold): Promise<void> {
    hold.ended ??= this.abort();
    await hold.ended;
  }
}

const isForThePerson = ({ ignored }: Message["parts"][number]): boolean => ignored === true;

function hasFinished(messages: Message[]): boolean {
  const last = messages.findLast(({ info, parts }) => info.role === "assistant" || !parts.every(isForThePerson));
  return last?.info.finish === "stop";
}
