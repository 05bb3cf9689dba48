// Asks opencode 2 what it has loaded. Its `debug` and `plugin` commands would start the shared service and leave it
// running, and `api --standalone` answers before the plugins have loaded, so this keeps a private server for a moment.
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { PATIENCE_MS } from "../../hosts/run-program.ts";
import { parseJson } from "../../protocol/or-null.ts";

export interface Loaded {
  commands: { name: string; description?: string }[];
  agents: string[];
  /** Why the plugin did not load, if opencode says. */
  error?: string;
}

interface Plugin {
  source: { path?: string };
  state: { error?: string };
}

/** What is loaded, or why opencode did not say. */
export async function loadedInVersion2(program: string, pluginFile: string): Promise<Loaded | string> {
  const password = randomUUID();
  const server = execa(program, ["serve", "--stdio", "--port", "0"], {
    env: { OPENCODE_PASSWORD: password },
    reject: false,
    timeout: PATIENCE_MS,
  });
  try {
    const { value: line = "" } = await createInterface({ input: server.stdout })[Symbol.asyncIterator]().next();
    const url = parseJson<{ url: string }>(line)?.url;
    if (!url)
      return `\`opencode serve\` failed: ${(await server).stderr?.trim().split("\n")[0] || "it gave no address"}`;
    const list = async <T>(what: string): Promise<T[]> => {
      const headers = { authorization: `Basic ${btoa(`opencode:${password}`)}` };
      const response = await fetch(new URL(`/api/${what}`, url), { headers });
      if (!response.ok) throw new Error(`HTTP ${response.status} ${(await response.text()).slice(0, 400)}`);
      return ((await response.json()) as { data: T[] }).data;
    };
    // Of the three, only this list waits for the plugins.
    const agents = (await list<{ id: string }>("agent")).map(({ id }) => id);
    const ours = (await list<Plugin>("plugin")).find(({ source }) => source.path === pluginFile);
    const commands = await list<Loaded["commands"][number]>("command");
    return { agents, commands, error: ours?.state.error };
  } catch (error) {
    return `opencode's server did not say what it loaded: ${(error as Error).message}`;
  } finally {
    server.kill();
    await server;
  }
}
