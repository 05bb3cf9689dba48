// The runtime's side of the mod's link.
import { linkTo, takeOrders } from "../conversation/link.ts";
import type { Host } from "../conversation/vocabulary.ts";
import { noteMod } from "./fallback.ts";
import type { ModRequest } from "./payload.ts";

/** Well within the time that a mod may give a process. */
const WAIT_MS = 60_000;

export async function answerMod(host: Host, request: ModRequest): Promise<unknown> {
  if (request.kind === "take") return takeOrders(host, WAIT_MS);
  if (request.kind === "decide") {
    noteMod(host);
    return linkTo(host).decide(request.event);
  }
  await linkTo(host).report(request.id, request.report);
  return null;
}
