import { refused } from "../../protocol/fault.ts";
import type { Place } from "../../store/project.ts";
import type { Decision, Host } from "./vocabulary.ts";

export async function askAboutSession(_host: Host, _place: Place, _text: string): Promise<Decision> {
  throw refused("Not built yet.");
}
