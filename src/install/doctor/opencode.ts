import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROLES } from "../../protocol/roles.ts";
import { OPENCODE_PLUGIN } from "../opencode.ts";
import { type Check, type Outcome, problem, reinstall, type Subject } from "./check.ts";
import { type Answer, checkGuard } from "./guard.ts";
import { commandNames } from "./leftovers.ts";
import { parseJson } from "./parse-json.ts";
import { run } from "./run.ts";

export const OPENCODE_CHECKS: Check[] = [
  (subject) => checkGuard(subject, (conversation) => firePlugin(subject, conversation)),
  checkLoaded,
];

/** opencode fires a hook only for a model's call, so this plays its part: a top-level conversation calls the shell. */
const CALLER = `
  const [url, sessionID] = process.argv.slice(1);
  const client = { session: { get: async () => ({ data: { id: sessionID } }) } };
  const place = { client, directory: process.cwd(), worktree: process.cwd() };
  const guard = (await (await import(url)).default.server(place))["tool.execute.before"];
  let answer = { kind: "passed" };
  try {
    await guard?.({ tool: "bash", sessionID, callID: "doctor" }, { args: { command: "true" } });
  } catch (error) {
    answer = { kind: "denied", reason: error.message };
  }
  process.stdout.write(JSON.stringify(answer), () => process.exit());
`;

async function firePlugin({ configDir }: Subject, conversation: string): Promise<Answer> {
  const url = pathToFileURL(join(configDir, OPENCODE_PLUGIN)).href;
  const args = ["--no-warnings", "--input-type=module", "--eval", CALLER, url, conversation];
  const { stdout, failure } = await run(process.execPath, args);
  return parseJson<Answer>(stdout) ?? { kind: "failed", reason: failure ?? "it gave no answer." };
}

interface Config {
  command?: Record<string, unknown>;
  agent?: Record<string, { disable?: boolean }>;
}

async function checkLoaded({ target, program, manifest }: Subject): Promise<Outcome[]> {
  if (!program) return [];
  // The answer can hold API keys: none of it is shown.
  const { stdout, failure } = await run(program, ["debug", "config"]);
  const config = parseJson<Config>(stdout);
  if (!config) {
    const message = `\`opencode debug config\` failed: ${failure ?? "it printed no config"}`;
    return [problem("host_broken", message, "Correct the file that it names, or update opencode.")];
  }
  const commands = commandNames(Object.keys(manifest.files));
  const agents = Object.keys(ROLES);
  const absent = [
    ...commands.filter((name) => !config.command?.[name]).map((name) => `/${name}`),
    ...agents.filter((name) => !config.agent?.[name] || config.agent[name].disable),
  ];
  if (absent.length === 0) return [`opencode loads ${commands.length} commands and ${agents.length} agents.`];
  const fix = `Unset OPENCODE_PURE, and take any "disable" for them out of opencode's config. ${reinstall(target, true)}`;
  return [problem("not_loaded", `opencode did not load ${absent.join(", ")}.`, fix)];
}
