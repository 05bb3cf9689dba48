// The host's side of the loop. It imports only types, since a Claude Code mod runs it with no Node.
import type { Call, CallEnd, Order, Report } from "./vocabulary.ts";

export type Tell = (report: Exclude<Report, CallEnd>) => Promise<void>;

/** What a host supplies. It asks the person by showing them the question. */
export interface Services {
  /** Resolves once the agent has ended, also after `stopped` has. Say `started` before it uses a tool. */
  callAgent(call: Call, tell: Tell, stopped: Promise<void>): Promise<CallEnd>;
  /** Shows text literally, and to no model. */
  show(text: string): Promise<void>;
}

/** The way to the runtime, for one conversation. */
export interface Link {
  /** Waits for orders. Null once no loop is at work and none are left. */
  take(): Promise<Order[] | null>;
  report(id: string, report: Report): Promise<void>;
}

/** By call id. Any `serve` may be the one that takes the order to stop a call. */
const stops = new Map<string, () => void>();

/** Carries orders out until the loop has ended. Several may run side by side. */
export async function serve(link: Link, services: Services): Promise<void> {
  const pending: Promise<void>[] = [];
  const begun: string[] = [];
  const call = async (order: Call): Promise<void> => {
    begun.push(order.id);
    const stopped = new Promise<void>((stop) => stops.set(order.id, stop));
    const tell = (report: Report): Promise<void> =>
      link.report(order.id, report).catch(() => link.report(order.id, report));
    const end = await services
      .callAgent(order, tell, stopped)
      .catch((error): CallEnd => ({ kind: "failed", detail: String(error?.message ?? error) }));
    stops.delete(order.id);
    await tell(end);
  };
  try {
    for (let orders = await link.take(); orders; orders = await link.take()) {
      for (const order of orders) {
        if (order.kind === "call") pending.push(call(order));
        else if (order.kind === "stop") stops.get(order.id)?.();
        // An order is taken only once, so a line that cannot be shown must not cost those after it.
        else await services.show(order.text).catch(() => {});
      }
    }
  } finally {
    // A loop that was killed, or that cannot be reached, has left its agents with nobody to take their results.
    for (const id of begun) stops.get(id)?.();
  }
  await Promise.all(pending);
}
