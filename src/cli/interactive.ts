import { existsSync, statSync } from "node:fs";
import { checkHealth, checklistText } from "../extras/health/checklist.ts";
import { markSeen } from "../extras/health/news.ts";
import { newOffers } from "../extras/health/offers.ts";
import { findHost, noHost } from "../hosts/headless/hosts.ts";
import { menuOf } from "../hosts/menu.ts";
import { FIRST_RUN } from "../loader/catalog.ts";
import { badInput } from "../protocol/fault.ts";
import { resolveSettings } from "../runtime/config.ts";
import { listSessions } from "../runtime/sessions.ts";
import { findRoot } from "../store/project.ts";
import { leadThroughOffers } from "./check.ts";
import { CANCELLED } from "./interruption.ts";
import { loadAsking } from "./mode-consent.ts";
import { notify } from "./output.ts";
import { askText, choose, onTerminal } from "./person.ts";
import { resumeCommand } from "./resume.ts";
import { runCommand } from "./start.ts";

const NEW_SESSION = "";

export async function interactiveCommand(): Promise<number> {
  if (!onTerminal()) {
    throw badInput(`There is no terminal to ask on. Run: ${FIRST_RUN}, or: cs-scientist --help`);
  }
  const root = findRoot(process.cwd());
  const { host } = resolveSettings(root, {});
  if (!findHost(host)) throw noHost(host);

  const session = await chooseUnfinished(root);
  if (session === null) return CANCELLED;
  if (session !== NEW_SESSION) return resumeCommand({ session });

  const health = await checkHealth(root);
  const offers = newOffers(health);
  if (markSeen(health) || offers.length > 0) {
    notify([checklistText(health)]);
    if (!(await leadThroughOffers(root, offers))) return CANCELLED;
    // The person knows what they have just added.
    markSeen(await checkHealth(root));
    notify([""]);
  }

  const modes = menuOf(root).map(({ name, label }) => ({ name: label, value: name }));
  const mode = await choose("Mode:", modes);
  if (!mode) return CANCELLED;
  const { graph } = await loadAsking(mode, root);
  const topic = await askText(graph?.asks ?? "", graph?.defaultRequest);
  if (!topic) return CANCELLED;
  const file = topic.trim();
  return existsSync(file) && statSync(file).isFile()
    ? runCommand(mode, undefined, { file })
    : runCommand(mode, topic, {});
}

async function chooseUnfinished(root: string): Promise<string | null> {
  const choices = listSessions(root)
    .filter(({ status }) => status === "active" || status === "paused")
    .map(({ id, phase, status }) => ({ name: `Resume ${id} (${status} in ${phase})`, value: id }));
  if (choices.length === 0) return NEW_SESSION;
  return choose("What next?", [...choices, { name: "Start a new session", value: NEW_SESSION }]);
}
