// The runtime's side of `serve`, for an adapter that runs with Node's modules.
import { setTimeout as sleep } from "node:timers/promises";
import { bind, readBinding, readScratch, unbind } from "./binding.ts";
import { isAtWork, takeDeaths } from "./loops.ts";
import { POLL_MS, postReport, takePostedOrders } from "./mailbox.ts";
import type { Link } from "./serve.ts";
import { isDriving, openSession } from "./session.ts";
import type { Host, Order } from "./vocabulary.ts";

/** Left by a loop whose agent did not end when it was told to. The binding then stays, and with it the guard. */
export const STRAY_AGENT = "stray-agent";

export function linkTo(host: Host): Link {
  return {
    take: () => takeOrders(host),
    report: async (id, report) => postReport(host, id, report),
  };
}

/** Waits for orders. None, if `waitMs` passes first; null once no loop is at work and none are left. */
export async function takeOrders(host: Host, waitMs = Number.POSITIVE_INFINITY): Promise<Order[] | null> {
  for (const deadline = Date.now() + waitMs; ; await sleep(POLL_MS)) {
    // In this order, since a loop posts its last orders and then ends.
    const working = isAtWork(host);
    const orders = [...takePostedOrders(host), ...takeDeaths(host).map(deathNotice)];
    for (const order of orders) if (order.kind === "ask") markShown(host, order.id);
    if (orders.length > 0) return orders;
    if (!working) return handBack(host);
    if (Date.now() >= deadline) return [];
  }
}

/** Typed text answers only a question that the person has been shown. */
function markShown(host: Host, id: string): void {
  const binding = readBinding(host);
  if (binding?.stage === "session") bind(host, { ...binding, shown: id });
}

function deathNotice(said: string): Order {
  const text =
    "The process that ran the session has ended. Nothing accepted is lost: type /cs-scientist resume to go on.";
  return { kind: "show", text: `${text}\n${said}`.trim() };
}

/** Ends the binding of a conversation that no longer drives its session. */
function handBack(host: Host): null {
  try {
    const binding = readBinding(host);
    const isOver = binding?.stage === "session" && !binding.closed && !isDriving(openSession(host, binding));
    if (isOver && readScratch(host, STRAY_AGENT) === null) unbind(host);
  } catch {
    // A binding or session that cannot be read keeps the guard closed, and the next event says why.
  }
  return null;
}
