// Runs the real opencode in a world.
//
//   const world = makeWorld(t, { model, hosts: ["opencode"] });
//   const configDir = prepareOpencode(world, { config: { permission: { edit: "ask" } } });   // once, before any run
//   const { code, events, text, session } = await runOpencode(world, "learn Why?", { args: ["--command", "NAME"] });
//   await world.run("opencode", ["debug", "config"]);
//
// `text` is the last text part. Like world.run, the promise carries the `pid`.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HOSTS } from "./binaries.js";

export const OPENCODE_MODEL = "anthropic/claude-sonnet-4-5";

/** Points opencode at the world's model, and returns its config folder. Pass `dir` when XDG_CONFIG_HOME moves that. */
export function prepareOpencode(world, { config = {}, dir = join(world.home, ".config/opencode") } = {}) {
  skipPluginInstall(dir);
  // A world without a model still must not reach the real API.
  const baseURL = `${world.env.ANTHROPIC_BASE_URL ?? "http://127.0.0.1:0"}/v1`;
  const settings = {
    // Without this key, opencode rewrites the file to add it.
    $schema: "https://opencode.ai/config.json",
    model: OPENCODE_MODEL,
    enabled_providers: ["anthropic"],
    provider: { anthropic: { options: { baseURL } } },
    ...config,
  };
  writeFileSync(join(dir, "opencode.json"), JSON.stringify(settings));
  return dir;
}

/** opencode installs its plugin library into each config folder (a project's `.opencode` too) that seems to lack it. */
export function skipPluginInstall(dir) {
  mkdirSync(join(dir, "node_modules"), { recursive: true });
  const manifest = { dependencies: { "@opencode-ai/plugin": "*" } };
  writeFileSync(join(dir, "package.json"), JSON.stringify(manifest));
  writeFileSync(join(dir, "package-lock.json"), JSON.stringify({ lockfileVersion: 3, packages: { "": manifest } }));
}

export function runOpencode(world, prompt, { args = [], ...options } = {}) {
  const child = world.run(HOSTS.opencode.binary, ["run", "--format", "json", "--title", "Test", ...args], {
    input: prompt,
    ...options,
  });
  const done = child.then((result) => {
    const events = result.stdout
      .split("\n")
      .filter((line) => line.startsWith("{") && line.endsWith("}"))
      .map((line) => JSON.parse(line));
    const text = events.findLast(({ type }) => type === "text")?.part.text ?? null;
    return { ...result, events, text, session: events[0]?.sessionID ?? null };
  });
  return Object.assign(done, { pid: child.pid });
}
