import { healthNews } from "../extras/health/news.ts";
import { findHost, noHost } from "../hosts/headless/hosts.ts";
import { loadHosts } from "../hosts/headless/run-hosts.ts";
import { MANUAL } from "../protocol/action.ts";
import { sessionPath } from "../protocol/paths.ts";
import { chosenCriticHost, resolveSettings } from "../runtime/config.ts";
import { start } from "../runtime/index.ts";
import { readIntake } from "../runtime/intake.ts";
import { witnessApproval } from "../runtime/witness.ts";
import { findRoot } from "../store/project.ts";
import { worktreeKey, worktreeOf } from "../store/worktrees.ts";
import { launchViewer } from "../viewer/server/launch.ts";
import { askAboutHosts } from "./allow-host.ts";
import { driveSession } from "./drive.ts";
import { loadAsking } from "./mode-consent.ts";
import { flagsOf, type InputOptions, requestOf } from "./options.ts";
import { notify, print } from "./output.ts";
import { onTerminal } from "./person.ts";

export async function startCommand(mode: string, topic: string | undefined, options: InputOptions): Promise<void> {
  const root = findRoot(process.cwd());
  await askForConsent(root, mode, options);
  const { id, root: where } = await start(root, await requestOf(mode, topic, options), MANUAL);
  notify(await healthNews(root, "cs-scientist check"));
  notify(aboutWorktree(where, options));
  print(options, { session: id, folder: sessionPath(id, ""), ...worktreeKey(where) }, id);
  const cycle = `"cs-scientist next"${options.worktree ? " in the worktree" : ""}`;
  if (!options.json)
    notify([`Turn the cycle yourself with ${cycle}, or have a host do it with "cs-scientist resume".`]);
}

export async function runCommand(mode: string, topic: string | undefined, options: InputOptions): Promise<number> {
  const root = findRoot(process.cwd());
  const request = await requestOf(mode, topic, options);
  const settings = resolveSettings(root, flagsOf(options));
  const host = findHost(settings.host);
  if (!host) {
    // A mistake in the command comes first, or it would show only after the person had installed a host.
    await readIntake(root, request, settings, (await loadAsking(mode, root)).graph);
    throw noHost(settings.host);
  }
  const { driver, callAgent, names } = await loadHosts(host, chosenCriticHost(flagsOf(options)));
  await askForConsent(root, mode, options);
  const place = await start(root, request, driver);
  notify(await healthNews(root, "cs-scientist check"));
  notify([`Started ${place.id} on ${names}.`, ...aboutWorktree(place.root, options)]);
  if (options.view !== false && onTerminal()) notify(await launchViewer(place));
  return driveSession({ place, driver, callAgent, json: options.json, wait: options.wait });
}

function aboutWorktree(root: string, options: InputOptions): string[] {
  const worktree = options.worktree && worktreeOf(root);
  return worktree ? [`Working on the new branch ${worktree.branch}, in ${worktree.path}`, ...worktree.lacks] : [];
}

async function askForConsent(root: string, mode: string, options: InputOptions): Promise<void> {
  await witnessApproval(root, options.allowCommand);
  if ((await loadAsking(mode, root)).graph.takesSources) await askAboutHosts(root);
}
