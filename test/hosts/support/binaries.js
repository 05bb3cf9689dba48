// Where install-hosts.js puts the real hosts for this platform.
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const hostsDir = fileURLToPath(new URL("..", import.meta.url));

const { platform, arch } = process;
const exe = platform === "win32" ? ".exe" : "";
const system = platform === "win32" ? "windows" : platform;

function host(name, ...binary) {
  const folder = join(hostsDir, "node_modules", name);
  return { name, folder, binary: join(folder, ...binary) };
}

export const HOSTS = {
  claude: host(`@anthropic-ai/claude-code-${platform}-${arch}`, `claude${exe}`),
  opencode: host(`opencode-${system}-${arch}`, "bin", `opencode${exe}`),
  opencode2: host(`@opencode/cli-${system}-${arch}`, "bin", `opencode${exe}`),
};

/** Without `rg` on PATH, opencode tries to download one. */
export const RIPGREP = host(`@vscode/ripgrep-${platform}-${arch}`, "bin", `rg${exe}`);
