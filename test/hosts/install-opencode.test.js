import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { put } from "../install/support.js";
import { assertWithinBudget } from "./support/context-budget.js";
import { call, startModel } from "./support/model.js";
import { prepareOpencode, runOpencode } from "./support/opencode.js";
import { installTarball } from "./support/packed.js";
import { makeWorld } from "./support/world.js";

test("with both installed, each host has every skill once, and opencode's other conversations outlive the package and Node", async (t) => {
  const shell = call("bash", { command: "echo unrelated $OTHER_PLUGIN", description: "Echo" });
  const model = await startModel(t, ({ toolResults }) => toolResults[0]?.text ?? shell);
  const world = makeWorld(t, { model, hosts: ["claude", "opencode"] });
  world.env.XDG_CONFIG_HOME = join(world.home, "Zoë's config");
  const configDir = prepareOpencode(world, { dir: join(world.env.XDG_CONFIG_HOME, "opencode") });
  const commented = '{\n  // Mine\n  "$schema": "https://opencode.ai/config.json",\n}\n';
  put(join(configDir, "opencode.jsonc"), commented);
  put(
    join(configDir, "plugins/other.js"),
    'export default { id: "other", server: async () => ({ "shell.env": async (_, { env }) => { env.OTHER_PLUGIN = "work"; } }) };',
  );
  async function converse() {
    const from = model.requests.length;
    const { text, stderr } = await runOpencode(world, "Run it.");
    assert.equal(text?.trim(), "unrelated work", stderr);
    return model.requests.slice(from);
  }
  const bare = await converse();

  const node = join(world.dir, "old-node");
  fs.copyFileSync(process.execPath, node);
  const { bin, packageDir } = installTarball(join(world.dir, "npm"));
  assert.equal((await world.run(node, [bin, "install", "--yes"])).code, 0);
  const skills = fs.readdirSync(join(packageDir, "skills")).toSorted();
  assert.equal(skills.length, 13);

  const debug = async (what) => JSON.parse((await world.run("opencode", ["debug", what])).stdout);
  const asSkills = (await debug("skill")).map(({ name }) => name).filter((name) => skills.includes(name));
  assert.deepEqual([...Object.keys((await debug("config")).command), ...asSkills].toSorted(), skills);
  const { stdout } = await world.run("claude", ["plugin", "details", "cs-scientist"]);
  assert.deepEqual(
    stdout
      .match(/Skills \(\d+\) +(.*)/)[1]
      .split(", ")
      .toSorted(),
    skills,
  );

  for (const path of [packageDir, node, join(world.bin, "node")]) fs.rmSync(path, { recursive: true });
  // The roles are unlisted, so they cost nothing at all.
  assertWithinBudget(t, bare, await converse(), 0);
  fs.rmSync(join(configDir, "cs-scientist"), { recursive: true });
  await converse();
  assert.equal(fs.readFileSync(join(configDir, "opencode.jsonc"), "utf8"), commented);
});
