import { findRoot } from "../../../store/project.ts";
import { readBinding } from "../binding.ts";
import type { Host } from "../vocabulary.ts";
import type { Trigger } from "./parse.ts";

/** Whether words that read as a trigger are one here. It does not throw: a fault must not touch ordinary speech. */
export async function counts(host: Host, { casual }: Trigger): Promise<boolean> {
  if (!casual) return true;
  try {
    // "quiero aprender ..." is a likely reply to a question of the runtime's.
    const stage = readBinding(host)?.stage;
    if (stage !== undefined && stage !== "choice") return false;
    const { resolveSettings } = await import("../../../runtime/config.ts");
    return resolveSettings(findRoot(host.cwd), {}).triggers === "all";
  } catch {
    return false;
  }
}
