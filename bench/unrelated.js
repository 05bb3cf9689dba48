// What an install adds to each request of a conversation that has nothing to do with it, in the real hosts.
import { run } from "../scripts/run.js";
import { runClaude } from "../test/hosts/support/claude.js";
import { call, startModel } from "../test/hosts/support/model.js";
import { prepareOpencode, runOpencode } from "../test/hosts/support/opencode.js";
import { CLI, makeWorld } from "../test/hosts/support/world.js";

const command = "echo unrelated";
const HOSTS = {
  claude: {
    shell: call("Bash", { command }),
    converse: (world) => runClaude(world, "Run it.", { args: ["--allowedTools", "Bash"] }),
  },
  opencode: {
    shell: call("bash", { command, description: "Echo" }),
    prepare: prepareOpencode,
    converse: (world) => runOpencode(world, "Run it."),
  },
};

/** The most that a request grew by, in bytes. */
export async function addedBytes(host) {
  run(process.execPath, ["test/hosts/install-hosts.js"]);
  const { shell, prepare, converse } = HOSTS[host];
  const endings = [];
  const scope = { after: (end) => endings.push(end) };
  try {
    const model = await startModel(scope, ({ toolResults }) => toolResults[0]?.text ?? shell);
    const world = makeWorld(scope, { model, hosts: [host] });
    prepare?.(world);
    const sizes = async () => {
      const from = model.requests.length;
      await converse(world);
      return model.requests.slice(from).map(({ raw }) => Buffer.byteLength(raw));
    };
    const bare = await sizes();
    const install = await world.run(process.execPath, [CLI, "install", `--${host}`]);
    if (install.code !== 0) throw new Error(`The install failed: ${install.stderr}`);
    const installed = await sizes();
    if (bare.length < 2 || installed.length !== bare.length)
      throw new Error(`${host} sent ${bare.length} requests before the install and ${installed.length} after.`);
    return Math.max(...installed.map((size, at) => size - bare[at]));
  } finally {
    for (const end of endings) await end();
  }
}
