import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { put } from "../install/support.js";
import { FORBID_MODS } from "./in-host/claude-host.js";
import { HOSTS } from "./support/binaries.js";
import { runClaude } from "./support/claude.js";
import { startModel } from "./support/model.js";
import { prepareOpencode } from "./support/opencode.js";
import { installPacked } from "./support/packed.js";
import { makeWorld } from "./support/world.js";

function setUp(t, host, model, claudeDir = ".claude") {
  const world = makeWorld(t, { model, hosts: [host] });
  world.env.CLAUDE_CONFIG_DIR = join(world.home, claudeDir);
  const installed = installPacked(world, { hosts: [host.replace(/2$/, "")] });
  async function doctor(env) {
    const { code, stdout } = await world.run(installed.bin, ["doctor", "--json"], { env });
    const { findings } = JSON.parse(stdout).hosts[0];
    assert.equal(code, findings.length > 0 ? 1 : 0, stdout);
    return findings;
  }
  return { world, doctor, ...installed };
}

const ids = (findings) => findings.map(({ id }) => id);

test("doctor hears from Claude Code that the plugin is loaded, switched off or broken", async (t) => {
  // With a key and no endpoint on loopback, `claude plugin` may wait for the real one.
  const model = await startModel(t, () => "Unused.");
  const { world, doctor, pluginDir } = setUp(t, "claude", model);
  await world.run("claude", ["plugin", "disable", "cs-scientist@skills-dir"]);
  const findings = await doctor();
  assert.deepEqual(ids(findings), ["plugin_disabled"]);
  await world.run("sh", ["-c", findings[0].fix.replace("Run: ", "")]);
  assert.deepEqual(await doctor(), []);
  assert.deepEqual(model.requests, []);
  put(join(pluginDir, "hooks/hooks.json"), "{");
  assert.deepEqual(ids(await doctor()), ["program_changed", "hook_broken", "not_loaded"]);
});

test("what doctor calls shadowed or disabled does keep /session-status from the runtime", async (t) => {
  const model = await startModel(t, () => "Done.");
  const { world, doctor } = setUp(t, "claude", model);
  async function reachesTheModel() {
    const from = model.requests.length;
    await runClaude(world, "/session-status");
    return model.requests.length > from;
  }
  assert.equal(await reachesTheModel(), false);
  for (const [path, content, id] of [
    [join(world.home, ".claude/commands/session-status.md"), "Read the state file.", "shadowed"],
    [join(world.project, ".claude/settings.json"), '{"disableAllHooks": true}', "hooks_disabled"],
  ]) {
    put(path, content);
    assert.equal(await reachesTheModel(), true, id);
    assert.deepEqual(ids(await doctor()), [id]);
    fs.rmSync(path);
  }
});

test("a session runs the installed copy, with a quote in its path and another cs-scientist on PATH", async (t) => {
  const model = await startModel(t, () => "Done.");
  const { world, doctor } = setUp(t, "claude", model, `o'neil "$x"`);
  assert.deepEqual(await doctor(), []);
  fs.writeFileSync(join(world.bin, "cs-scientist"), "#!/bin/sh\necho another version", { mode: 0o755 });
  const { json } = await runClaude(world, "/cs-scientist learn Why?", { args: ["--permission-mode", "manual"] });
  assert.match(json.result, /Planning your study pack.*retry/s);
});

test("doctor says when an organisation forbids the mod, and when it forbids the hooks too", async (t) => {
  const model = await startModel(t, () => "Unused.");
  const { world, bin } = setUp(t, "claude", model);
  async function findingsUnder(settings) {
    const script = `#!/bin/sh\nexec '${HOSTS.claude.binary}' --managed-settings '${settings}' "$@"`;
    fs.rmSync(join(world.bin, "claude"));
    fs.writeFileSync(join(world.bin, "claude"), script, { mode: 0o755 });
    return JSON.parse((await world.run(bin, ["doctor", "--json"])).stdout).hosts[0].findings;
  }
  const findings = await findingsUnder(FORBID_MODS[1]);
  assert.deepEqual(ids(findings), ["mod_not_loaded"]);
  assert.match(`${findings[0].message} ${findings[0].fix}`, /the fallback is used.*allowManagedModsOnly/);
  assert.deepEqual(ids(await findingsUnder('{"allowManagedHooksOnly": true}')), ["hooks_disabled"]);
  assert.deepEqual(model.requests, []);
});

test("doctor hears from opencode that the plugin is loaded or skipped, or that it cannot start", async (t) => {
  const { world, doctor, opencodeDir } = setUp(t, "opencode");
  prepareOpencode(world);
  assert.deepEqual(await doctor(), []);
  const [skipped] = await doctor({ OPENCODE_PURE: "1" });
  assert.equal(
    skipped.message,
    "opencode did not load /cs-scientist, /session-status, /kb-validate, /negative-results.",
  );
  put(join(opencodeDir, "agents/for-claude.md"), "---\ntools: [Read]\n---\nHello");
  const [broken] = await doctor();
  assert.equal(broken.id, "host_broken");
  assert.match(broken.message, /for-claude\.md/);
});

test("doctor hears from opencode 2 that the plugin is loaded, switched off or refused, and starts no service", async (t) => {
  const { world, doctor, opencodeDir } = setUp(t, "opencode2");
  prepareOpencode(world);
  assert.deepEqual(await doctor(), []);
  const [off] = await doctor({ OPENCODE_CONFIG_CONTENT: '{"plugins": ["-cs-scientist"]}' });
  assert.match(`${off.message} ${off.fix}`, /did not load \/cs-scientist, .*"-cs-scientist"/);
  put(join(opencodeDir, "plugins/cs-scientist.js"), 'export default { id: "cs-scientist", server() {} };');
  assert.match((await doctor()).at(-1).message, /refused the plugin: .*setup function/);
  assert.equal((await world.run("opencode", ["service", "status"])).stdout, "stopped\n");
});
