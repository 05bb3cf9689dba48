import { dueAgentAction } from "../engine/actions.ts";
import { mustBeActive } from "../engine/lifecycle.ts";
import { isAskId, MANUAL } from "../protocol/action.ts";
import { badInput, EXIT } from "../protocol/fault.ts";
import { isToolless } from "../protocol/roles.ts";
import { decodeText } from "../protocol/text.ts";
import { heldAsk } from "../runtime/ask.ts";
import { mustHold } from "../runtime/authority.ts";
import { loseInstance, submit } from "../runtime/results.ts";
import { peek } from "../store/load.ts";
import type { Place } from "../store/project.ts";
import { placeToSteer, type SessionOptions } from "./options.ts";
import { notify, print } from "./output.ts";
import { readStdin } from "./stdin.ts";

interface SubmitOptions extends SessionOptions {
  instance?: string;
  instanceLost?: boolean;
}

export async function submitCommand(id: string, options: SubmitOptions): Promise<number> {
  const place = placeToSteer(options, "submit");
  if (options.instanceLost) {
    await loseInstance(place, id, MANUAL);
    print(options, { session: place.id, action: id, withdrawn: true }, `${id} is withdrawn. Run: cs-scientist next`);
    return EXIT.done;
  }
  const reply = await replyFor(place, id);
  const { accepted, problems, stillOpen, notices, answer } = await submit(place, id, MANUAL, {
    instance: options.instance,
    reply,
  });
  notify(notices);
  const document = { session: place.id, action: id, accepted, problems, still_open: stillOpen, notices, answer };
  const taken =
    answer === undefined
      ? `${id} accepted. Run: cs-scientist next`
      : `Give the person this, word for word:\n\n${answer}`;
  if (accepted || options.json) print(options, document, taken);
  if (accepted) return EXIT.done;
  if (isAskId(id)) return EXIT.refused;
  const then = stillOpen
    ? "The same instance may correct it, with the prompt that next names"
    : "A person must now decide";
  notify([`${id} was refused:`, ...problems.map((problem) => `- ${problem}`), `${then}. Run: cs-scientist next`]);
  return EXIT.refused;
}

async function replyFor(place: Place, id: string): Promise<string | undefined> {
  const state = peek(place);
  if (!isAskId(id)) {
    mustBeActive(state);
    mustHold(state, MANUAL);
  }
  const { role } = isAskId(id) ? heldAsk({ state }, id, MANUAL) : dueAgentAction(state, id);
  if (!isToolless(role)) return undefined;
  const reply = decodeText(await readStdin(state.settings.limits.result_bytes));
  if (!reply.trim()) throw badInput(`${id} takes the reply of ${role} on stdin. Use: cs-scientist submit ${id} < FILE`);
  return reply;
}
