import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { STUB_DESCRIPTION } from "../../hosts/opencode/stub.ts";
import { run } from "../../hosts/run-program.ts";
import { parseJson } from "../../protocol/or-null.ts";
import { ROLES } from "../../protocol/roles.ts";
import { OPENCODE_PLUGIN } from "../opencode.ts";
import { type Check, type Outcome, problem, reinstall, type Subject } from "./check.ts";
import { type Answer, checkGuard } from "./guard.ts";
import { commandNames } from "./leftovers.ts";
import { type Loaded, loadedInVersion2 } from "./opencode2.ts";

export const OPENCODE_CHECKS: Check[] = [
  (subject) => checkGuard(subject, (conversation) => firePlugin(subject, conversation)),
  checkLoaded,
];

/** opencode fires a hook only for a model's call, so this plays its part: a top-level conversation calls the shell. */
const CALLER = `
  const [url, sessionID, major] = process.argv.slice(1);
  const plugin = (await import(url)).default;
  const directory = process.cwd();
  async function version1() {
    const client = { session: { get: async () => ({ data: { id: sessionID } }) } };
    const guard = (await plugin.server({ client, directory, worktree: directory }))["tool.execute.before"];
    return () => guard?.({ tool: "bash", sessionID, callID: "doctor" }, { args: { command: "true" } });
  }
  async function version2() {
    const hooks = {};
    const location = { directory, project: { directory } };
    const domain = {
      hook: async (name, hook) => void (hooks[name] = hook),
      get: async () => ({ id: sessionID, location }),
      async transform() {},
      async *subscribe() {},
    };
    await plugin.setup(new Proxy({ location }, { get: (known, name) => known[name] ?? domain }));
    return () => hooks["execute.before"]?.({ tool: "shell", sessionID, id: "doctor", input: { command: "true" } });
  }
  const fire = await (major === "1" ? version1 : version2)();
  let answer = { kind: "passed" };
  try {
    await fire();
  } catch (error) {
    answer = { kind: "denied", reason: error.message };
  }
  process.stdout.write(JSON.stringify(answer), () => process.exit());
`;

async function firePlugin({ configDir, version }: Subject, conversation: string): Promise<Answer> {
  const url = pathToFileURL(join(configDir, OPENCODE_PLUGIN)).href;
  const args = ["--no-warnings", "--input-type=module", "--eval", CALLER, url, conversation, `${version?.major}`];
  const { stdout, failure } = await run(process.execPath, args);
  return parseJson<Answer>(stdout) ?? { kind: "failed", reason: failure ?? "it gave no answer." };
}

interface Config {
  command?: Record<string, { description?: string }>;
  agent?: Record<string, { disable?: boolean }>;
}

async function loadedInVersion1(program: string): Promise<Loaded | string> {
  // The answer can hold API keys: none of it is shown.
  const { stdout, failure } = await run(program, ["debug", "config"]);
  const config = parseJson<Config>(stdout);
  if (!config) return `\`opencode debug config\` failed: ${failure ?? "it printed no config"}`;
  const { command = {}, agent = {} } = config;
  const commands = Object.entries(command).map(([name, { description }]) => ({ name, description }));
  return { commands, agents: Object.keys(agent).filter((name) => !agent[name]?.disable) };
}

async function checkLoaded({ target, program, version, manifest, configDir }: Subject): Promise<Outcome[]> {
  if (!program) return [];
  const isVersion1 = version?.major === 1;
  const loaded = await (isVersion1
    ? loadedInVersion1(program)
    : loadedInVersion2(program, join(configDir, OPENCODE_PLUGIN)));
  if (typeof loaded === "string") return [problem("host_broken", loaded, "Correct what it names, or update opencode.")];
  if (loaded.error)
    return [problem("not_loaded", `opencode refused the plugin: ${loaded.error}`, reinstall(target, true))];

  const commands = commandNames(Object.keys(manifest.files));
  const agents = Object.keys(ROLES);
  const real = loaded.commands.filter(({ description }) => description !== STUB_DESCRIPTION).map(({ name }) => name);
  const absent = [
    ...commands.filter((name) => !real.includes(name)).map((name) => `/${name}`),
    ...agents.filter((name) => !loaded.agents.includes(name)),
  ];
  if (absent.length === 0) return [`opencode loads ${commands.length} commands and ${agents.length} agents.`];
  const switchedOff = isVersion1
    ? `Unset OPENCODE_PURE, and take any "disable" for them out of opencode's config.`
    : `In opencode's config, take "-cs-scientist" out of the plugins, and take out any "disable" for them.`;
  return [
    problem("not_loaded", `opencode did not load ${absent.join(", ")}.`, `${switchedOff} ${reinstall(target, true)}`),
  ];
}
