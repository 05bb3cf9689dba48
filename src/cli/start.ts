import { healthNews } from "../extras/health/news.ts";
import { MANUAL } from "../protocol/action.ts";
import { EXIT } from "../protocol/fault.ts";
import { sessionPath } from "../protocol/paths.ts";
import { start } from "../runtime/index.ts";
import { witnessApproval } from "../runtime/witness.ts";
import { findRoot } from "../store/project.ts";
import { askAboutHosts } from "./allow-host.ts";
import { loadAsking } from "./mode-consent.ts";
import { type InputOptions, requestOf } from "./options.ts";
import { notify, print } from "./output.ts";

export async function startCommand(mode: string, topic: string | undefined, options: InputOptions): Promise<number> {
  const root = findRoot(process.cwd());
  await witnessApproval(root, options.allowCommand);
  if ((await loadAsking(mode, root)).graph.takesSources) await askAboutHosts(root);
  const { id } = await start(root, await requestOf(mode, topic, options), MANUAL);
  notify(await healthNews(root, "cs-scientist check"));
  print(options, { session: id, folder: sessionPath(id, "") }, id);
  if (!options.json)
    notify([`Turn the cycle yourself with "cs-scientist next", or have a host do it with "cs-scientist resume".`]);
  return EXIT.done;
}
