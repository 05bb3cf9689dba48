import { withdrawAsk } from "../../runtime/index.ts";
import { carryOut } from "./carry-out.ts";
import type { Calling } from "./cycle.ts";

/** Gives the answer, if there is one. However the call ends, the ask is closed. */
export async function answerAsk(cycle: Calling, id: string, stop: AbortSignal): Promise<string | null> {
  try {
    return await carryOut(cycle, id, stop);
  } finally {
    await withdrawAsk(cycle.place, id, "its call was stopped");
  }
}
