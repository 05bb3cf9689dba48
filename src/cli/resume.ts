import { mustBeUnfinished } from "../engine/lifecycle.ts";
import { emptyState } from "../engine/state.ts";
import { continueFolder } from "../extras/plugin-import/continue.ts";
import { findHost, noHost } from "../hosts/headless/hosts.ts";
import { loadHosts } from "../hosts/headless/run-hosts.ts";
import { MANUAL } from "../protocol/action.ts";
import { EXIT } from "../protocol/fault.ts";
import { allowCommands } from "../runtime/allow-commands.ts";
import { mustBePerson } from "../runtime/authority.ts";
import { chosenCriticHost, givenOnly, resolveSettings } from "../runtime/config.ts";
import { resume } from "../runtime/index.ts";
import { transact } from "../runtime/transact.ts";
import { witness, witnessApproval } from "../runtime/witness.ts";
import { peek } from "../store/load.ts";
import { hasJournal, type Place } from "../store/project.ts";
import { askAboutHosts } from "./allow-host.ts";
import { driveSession } from "./drive.ts";
import { sessionModeAsking } from "./mode-consent.ts";
import { flagsOf, folderOf, type SessionOptions, type SettingOptions } from "./options.ts";
import { notify, print } from "./output.ts";

type ResumeOptions = SessionOptions & SettingOptions & { manual?: boolean };

export async function resumeCommand(options: ResumeOptions): Promise<number> {
  const place = await placeToResume(options);
  mustBePerson(peek(place), "resume");
  await witness(place, "resume");
  await witnessApproval(place.root, options.allowCommand);
  allowCommands(place.root, options.allowCommand);
  if ((await sessionModeAsking(place)).graph.takesSources) await askAboutHosts(place.root);
  if (options.manual) return handOver(place, options);

  // If the session came with the project, this turn drops the flags that only the person may give.
  const { state, notices } = await transact(place, (turn) => mustBeUnfinished(turn.state));
  notify(notices);
  const flags = flagsOf(options);
  const standing = { ...state.flags, ...givenOnly(flags) };
  const wanted = resolveSettings(place.root, standing).host;
  const host = findHost(wanted);
  if (!host) {
    if (!options.host && (state.driver ?? state.lastDriver)?.kind === "manual") return handOver(place, options);
    throw noHost(wanted);
  }
  const { driver, callAgent, names } = await loadHosts(host, chosenCriticHost(standing));
  await resume(place, driver, flags);
  notify([`Resumed ${place.id} on ${names}.`]);
  return driveSession({ place, driver, callAgent, json: options.json, wait: options.wait });
}

async function placeToResume(options: ResumeOptions): Promise<Place> {
  const folder = folderOf(options);
  if (hasJournal(folder)) return folder;
  mustBePerson(emptyState(), "resume");
  const { place, notices } = await continueFolder(folder, flagsOf(options));
  notify(notices);
  return place;
}

async function handOver(place: Place, options: ResumeOptions): Promise<number> {
  await resume(place, MANUAL, flagsOf(options));
  const text = `${place.id} is in the manual cycle. Run: cs-scientist next --session ${place.id}`;
  print(options, { session: place.id, status: "active" }, text);
  return EXIT.done;
}
