import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { textsIn } from "../draft/text.ts";
import { defined, type FileFacts, isPlainName, namesAt, type ProjectFile, standard, tableAt } from "./reader.ts";

const NODE_LOCKS = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
const PYTHON_LOCKS = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm" };

export function readPackage(file: ProjectFile): FileFacts {
  const manifest = tableAt(JSON.parse(file.text));
  const declared = /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(String(manifest.packageManager))?.[0];
  const tool = declared ?? lockedBy(file, { ...NODE_LOCKS, "package-lock.json": "npm" }) ?? "npm";
  // npm has short forms of only these two, and `bun test` is not the script of that name.
  const isShort = (name: string): boolean => (tool === "npm" ? /^(?:test|start)$/.test(name) : tool !== "bun");
  const scripts = namesAt(manifest, "scripts").map((name) => ({
    ...defined(`${tool} run ${name}`),
    body: String(tableAt(manifest, "scripts")[name]),
    aliases: isShort(name) ? [`${tool} ${name}`] : [],
  }));
  // One that only sets "type" for its folder has nothing to install.
  const installs = Object.keys(manifest).some((key) => /dependencies$|^workspaces$|^scripts$/i.test(key));
  const clean = tool === "npm" && beside(file, "package-lock.json") ? ["npm ci"] : [];
  return {
    commands: [...(installs ? [...clean, `${tool} install`] : []).map(standard), ...scripts],
    entries: textsIn([manifest.bin, manifest.main]),
    needs: Object.entries(tableAt(manifest, "engines")).map(([name, range]) => `${name} ${range}`),
  };
}

export function readPyproject(file: ProjectFile): FileFacts {
  const manifest = parseToml(file.text);
  const tools = tableAt(manifest, "tool");
  const tool = lockedBy(file, PYTHON_LOCKS) ?? ("poetry" in tools ? "poetry" : null);
  const within = (command: string): string => (tool ? `${tool} run ${command}` : command);
  const installable = "project" in manifest || "build-system" in manifest;
  const install = tool ? [tool === "uv" ? "uv sync" : `${tool} install`] : installable ? ["pip install -e ."] : [];
  const checks = Object.entries({ pytest: "pytest", ruff: "ruff check", tox: "tox" }).filter(([name]) => name in tools);
  const scripts = [...namesAt(manifest, "project", "scripts"), ...namesAt(tools, "poetry", "scripts")];
  return {
    commands: [
      ...[...install, ...checks.map(([, command]) => within(command))].map(standard),
      ...scripts.map(within).map(defined),
      ...namesAt(tools, "poe", "tasks").map((name) => defined(within(`poe ${name}`))),
      ...namesAt(tools, "pdm", "scripts").map((name) => defined(`pdm run ${name}`)),
    ],
    needs: textsIn(tableAt(manifest, "project")["requires-python"]).map((range) => `python ${range}`),
  };
}

export function readRequirements({ path }: ProjectFile): FileFacts {
  return { commands: [standard(`pip install -r ${posix.basename(path)}`)] };
}

export function readCargo(file: ProjectFile): FileFacts {
  const manifest = parseToml(file.text);
  const binaries = Object.values(tableAt(manifest, "bin")).map((binary) => tableAt(binary));
  const names = textsIn(binaries.map(({ name }) => name)).filter(isPlainName);
  const run = names.length === 0 && beside(file, "src/main.rs") ? ["cargo run"] : [];
  return {
    commands: [
      ...["cargo build", "cargo test", ...run].map(standard),
      ...names.map((name) => defined(`cargo run --bin ${name}`)),
    ],
    entries: textsIn(binaries.map(({ path }) => path)),
    needs: textsIn(tableAt(manifest, "package")["rust-version"]).map((version) => `rust ${version}`),
  };
}

export function readGoModule({ folder, text, repository }: ProjectFile): FileFacts {
  const programs = repository.files
    .filter((path) => path.endsWith("main.go"))
    .map((path) => posix.relative(folder, path))
    .filter((path) => /^(?:cmd\/[\w.-]+\/)?main\.go$/.test(path));
  const runs = programs.map((path) => `go run ${posix.dirname(`./${path}`)}`);
  return {
    commands: ["go build ./...", "go test ./...", ...runs].map(standard),
    entries: programs,
    needs: text.match(/^go \d\S*/m)?.slice(0, 1) ?? [],
  };
}

function beside({ folder, repository }: ProjectFile, name: string): boolean {
  return repository.has(posix.join(folder, name));
}

/** A workspace keeps one lock file, above its packages. */
function lockedBy(file: ProjectFile, locks: Record<string, string>): string | null {
  const tool = Object.entries(locks).find(([name]) => beside(file, name))?.[1];
  return tool ?? (file.folder === "." ? null : lockedBy({ ...file, folder: posix.dirname(file.folder) }, locks));
}
