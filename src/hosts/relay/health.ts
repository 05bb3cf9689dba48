import { refused } from "../../protocol/fault.ts";
import type { Decision, Host } from "./vocabulary.ts";

export async function checkProject(_host: Host, _rest: string): Promise<Decision> {
  throw refused("Not built yet.");
}
