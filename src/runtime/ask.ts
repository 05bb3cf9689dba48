import { dropAsk, openAsk } from "../engine/ask.ts";
import { hidesWork } from "../engine/state.ts";
import type { Turn } from "../engine/turn.ts";
import type { Ask, Driver, Ref } from "../protocol/action.ts";
import { refused } from "../protocol/fault.ts";
import { isAlive } from "../store/processes.ts";
import type { Place } from "../store/project.ts";
import { mustHold } from "./authority.ts";
import { personsText } from "./persons-text.ts";
import { transact } from "./transact.ts";

/** Opens a question about the session, whatever its status, and gives its id. Null leaves it to whoever drives. */
export async function ask(place: Place, text: string, driver: Driver | null): Promise<string> {
  return (await transact(place, (turn) => askAbout(turn, personsText(turn, "ask", text), driver))).value;
}

export function askAbout(turn: Turn, question: Ref, driver: Driver | null): string {
  dropOrphanedAsks(turn);
  return openAsk(turn, question, driver, hidesWork(turn.state));
}

export function dropOrphanedAsks(turn: Turn): void {
  for (const { id, driver } of turn.state.asks) {
    if (driver?.pid !== undefined && !isAlive(driver.pid)) dropAsk(turn, id, "the process that took it has ended");
  }
}

/** Closes an ask, if it is still open, and gives the lines for the person. */
export async function withdrawAsk(place: Place, id: string, reason: string): Promise<string[]> {
  const close = (turn: Turn) => turn.state.asks.some((open) => open.id === id) && dropAsk(turn, id, reason);
  return (await transact(place, close)).notices;
}

export function heldAsk({ state }: Pick<Turn, "state">, id: string, driver: Driver): Ask {
  const open = state.asks.find((each) => each.id === id);
  if (!open) throw refused(`The question ${id} is not open. Ask one with: cs-scientist ask "TEXT"`);
  if (!open.driver) mustHold(state, driver);
  else if (open.driver.token !== driver.token) throw refused(`${id} is being answered where it was asked.`);
  return open;
}
