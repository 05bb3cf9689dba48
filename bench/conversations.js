// What cs-scientist costs the conversation's own model, in the real hosts.
import { run } from "../scripts/run.js";
import { claudeFallbackHost, claudeHost } from "../test/hosts/in-host/claude-host.js";
import { opencodeHost } from "../test/hosts/in-host/opencode-host.js";
import { opencode2Host } from "../test/hosts/in-host/opencode2-host.js";
import { setStage } from "../test/hosts/in-host/stage.js";
import { CLI } from "../test/hosts/support/world.js";

export const HOSTS = [claudeHost, opencodeHost, opencode2Host];
export const FALLBACK = claudeFallbackHost;

async function onStage(host, options, use) {
  run(process.execPath, ["test/hosts/install-hosts.js"]);
  const endings = [];
  try {
    return await use(await setStage({ after: (end) => endings.unshift(end) }, host, options));
  } finally {
    for (const end of endings) await end();
  }
}

/** The requests of the conversation's model in a whole learn run, and that run's agent calls. */
export function learnRequests(host) {
  return onStage(host, {}, async ({ world, mainRequests, handoffs }) => {
    const shown = await (await host.converse(world)).say("/cs-scientist learn How do caches expire?");
    if (!shown.includes("SUCCESS:")) throw new Error(`The run did not finish in ${host.title}:\n${shown}`);
    return { requests: mainRequests.length, calls: handoffs.length };
  });
}

/** The most that an install adds to a request of a conversation that has nothing to do with it, in bytes. */
export async function addedBytes(host) {
  const main = ({ toolResults }) => toolResults[0]?.text ?? host.tools.shell("echo unrelated");
  const sizes = (installed) =>
    onStage(host, { main }, async ({ world, mainRequests }) => {
      const removal = installed ? null : await world.run(process.execPath, [CLI, "uninstall", "--yes"]);
      if (removal?.code) throw new Error(`The uninstall failed: ${removal.stderr}`);
      await (await host.converse(world, { mayWrite: true })).say("Run it.");
      return mainRequests.filter((request) => !host.isHousekeeping(request)).map(({ raw }) => Buffer.byteLength(raw));
    });
  const [bare, installed] = [await sizes(false), await sizes(true)];
  if (bare.length < 2 || installed.length !== bare.length)
    throw new Error(`${host.title} sent ${bare.length} requests before the install and ${installed.length} after.`);
  return Math.max(...installed.map((size, at) => size - bare[at]));
}
