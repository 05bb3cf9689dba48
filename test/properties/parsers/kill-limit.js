import { createContext, Script } from "node:vm";
import { Fault } from "../../../src/protocol/fault.ts";

/** At the sizes tried, linear work takes seconds on a loaded machine, and quadratic work takes from minutes to days. */
const KILL_MS = 90_000;
const context = createContext();
const call = new Script("work()");

/** What `read` gives for the text. A refusal is an answer too; a crash or a hang throws. */
export async function readOrRefuse(read, text) {
  try {
    context.work = () => read(text);
    return await call.runInContext(context, { timeout: KILL_MS });
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return error;
  }
}
