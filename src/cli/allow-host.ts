import { covers, isHost, readHost } from "../evidence/sources/host.ts";
import { badInput } from "../protocol/fault.ts";
import { oneLine, visible } from "../protocol/text.ts";
import { mustBePersonIn } from "../runtime/allow-commands.ts";
import { allowedHosts, resolveSettings } from "../runtime/config.ts";
import { witnessConsent } from "../runtime/witness.ts";
import { projectHosts, setProjectHosts } from "../store/approvals.ts";
import { findRoot } from "../store/project.ts";
import { userConfigFile } from "../store/user-state.ts";
import { notify, print } from "./output.ts";
import { CONSENT, choose, onTerminal } from "./person.ts";

export async function allowHostCommand(hosts: string[], options: { revoke?: boolean; json?: boolean }): Promise<void> {
  const root = findRoot(process.cwd());
  if (options.revoke && hosts.length === 0) throw badInput("Name the host: cs-scientist allow-host --revoke HOST");
  const odd = hosts.find((host) => !(options.revoke ? readHost(host) : isHost(host)));
  if (odd !== undefined)
    throw badInput(`"${odd}" is no host. Give a name or an address, with or without a port: wiki.internal:8080`);
  if (hosts.length > 0) {
    mustBePersonIn(root, "allow-host");
    await witnessConsent(root, "allow-host");
    if (options.revoke) revoke(root, hosts);
    else setProjectHosts(root, [...projectHosts(root), ...hosts]);
  } else if (!options.json) await askAboutHosts(root);
  const allowed = allowedHosts(root);
  const text = `Private hosts that may be fetched in this project: ${allowed.join(", ") || "none"}`;
  print(options, { allowed, waiting: waitingHosts(root) }, text);
}

/** Takes back what it can, and fails if a host was not allowed or is still open. */
function revoke(root: string, hosts: string[]): void {
  const had = projectHosts(root);
  const kept = had.filter((entry) => !hosts.some((host) => covers(host, entry)));
  setProjectHosts(root, kept);
  const problems = hosts.flatMap((host) => {
    const open = allowedHosts(root).find((entry) => covers(entry, host) || covers(host, entry));
    if (open === undefined)
      return had.some((entry) => covers(host, entry))
        ? []
        : `${host} was not allowed. Allowed in this project: ${allowedHosts(root).join(", ") || "none"}`;
    return kept.includes(open)
      ? `${host} is still allowed, as is every port of that host. Run: cs-scientist allow-host --revoke ${open}`
      : `${host} is still allowed by your own settings. Take "${open}" out of allow_hosts in ${userConfigFile()}`;
  });
  if (problems.length > 0) throw badInput(problems.join("\n"));
}

/** Asks about the hosts that only the project's config names. With no terminal, it says how to allow them. */
export async function askAboutHosts(root: string): Promise<void> {
  const waiting = waitingHosts(root);
  if (waiting.length === 0) return;
  const names = waiting.map((host) => oneLine(visible(host))).join(", ");
  notify([`.cs-scientist/config.json asks to fetch from these hosts even if their address is private: ${names}`]);
  if (onTerminal()) {
    mustBePersonIn(root, "allow-host");
    if ((await choose("Allow that in this project?", CONSENT)) === "yes")
      return setProjectHosts(root, [...projectHosts(root), ...waiting]);
  }
  notify(["They stay closed. To allow one: cs-scientist allow-host HOST"]);
}

function waitingHosts(root: string): string[] {
  const allowed = allowedHosts(root);
  return resolveSettings(root, {}).allow_hosts.filter((host) => !allowed.some((entry) => covers(entry, host)));
}
