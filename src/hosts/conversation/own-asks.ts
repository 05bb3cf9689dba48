import type { Ask } from "../../protocol/action.ts";
import * as runtime from "../../runtime/index.ts";
import { peek } from "../../store/load.ts";
import type { Place } from "../../store/project.ts";
import { driverOf } from "./session.ts";
import type { Host } from "./vocabulary.ts";

/** The asks that no other conversation or driver can see through. */
export function ownAsks(host: Host, place: Place): Ask[] {
  return peek(place).asks.filter(({ driver }) => driver?.token === driverOf(host).token);
}

/** Gives the lines for the person. */
export async function withdrawAsks(place: Place, asks: Ask[], reason: string): Promise<string[]> {
  const lines: string[] = [];
  for (const { id } of asks) lines.push(...(await runtime.withdrawAsk(place, id, reason)));
  return lines;
}
