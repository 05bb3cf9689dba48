import assert from "node:assert/strict";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { apply } from "../../src/install/apply.ts";
import { planInstall, planUninstall } from "../../src/install/plan.ts";
import { put, scratch, snapshot } from "./support.js";

const ONE = { "dist/old.cjs": "old", "gone/a.md": "a", "agents/b.md": "b1\n", "same.md": "same", "on.json": "1" };
const TWO = { "dist/new.cjs": "new", "agents/b.md": "b2\n", "same.md": "same", "on.json": "2" };

function setUp(t) {
  const home = scratch(t);
  const site = { configDir: join(home, "config/host"), manifestPath: "own/manifest.json" };
  const done = (plan) => {
    apply(plan);
    return plan;
  };
  const at = (path) => join(site.configDir, "own", path);
  return {
    home,
    at,
    read: (path) => fs.readFileSync(at(path), "utf8"),
    uninstall: (force = false) => done(planUninstall(site, force)),
    install(release, force = false) {
      const files = Object.entries(release).map(([path, content]) => ({ path: `own/${path}`, content }));
      return done(planInstall(site, files, release["on.json"], force));
    },
  };
}

test("an upgrade leaves exactly what a first install of the new release leaves", (t) => {
  const [upgraded, fresh] = [setUp(t), setUp(t)];
  upgraded.install(ONE);
  upgraded.install(TWO);
  fresh.install(TWO);
  assert.equal(upgraded.read("agents/b.md"), "b2\n");
  assert.deepEqual(snapshot(upgraded.home), snapshot(fresh.home));
});

test("an edited file survives upgrades and uninstall, and is named each time, obsolete or not", (t) => {
  const { install, uninstall, at, read } = setUp(t);
  install(ONE);
  put(at("agents/b.md"), "mine");
  put(at("gone/a.md"), "mine too");
  for (const { kept } of [install(TWO), install(TWO), uninstall()]) {
    assert.deepEqual(kept.map(({ path, reason }) => `${path} ${reason}`).sort(), [
      "own/agents/b.md edited",
      "own/gone/a.md edited",
    ]);
  }
  assert.deepEqual(fs.readdirSync(at(".")).sort(), ["agents", "gone"]);
  assert.deepEqual([read("agents/b.md"), read("gone/a.md")], ["mine", "mine too"]);
});

test("a file is ours again once its edit is undone, and CRLF is no edit", (t) => {
  const { install, at, read } = setUp(t);
  install(ONE);
  put(at("agents/b.md"), "mine");
  install(TWO);
  put(at("agents/b.md"), "b1\r\n");
  assert.deepEqual(install(TWO).kept, []);
  assert.equal(read("agents/b.md"), "b2\n");
});

test("the user's own file, link or folder at one of our paths is never claimed", (t) => {
  const { install, uninstall, at, home } = setUp(t);
  put(at("agents/b.md"), "mine");
  put(at("dist/old.cjs/inside"), "mine");
  fs.symlinkSync("nowhere", at("same.md"));
  const before = snapshot(home);
  assert.deepEqual(
    install(ONE).kept.map(({ reason }) => reason),
    ["foreign", "foreign", "foreign"],
  );
  uninstall(true);
  assert.deepEqual(snapshot(home), before);
});

test("force backs a file up without overwriting an earlier backup or writing through a link", (t) => {
  const { install, uninstall, at, read, home } = setUp(t);
  put(join(home, "dotfile"), "first");
  fs.mkdirSync(at("agents"), { recursive: true });
  fs.symlinkSync(join(home, "dotfile"), at("agents/b.md"));
  install(ONE, true);
  put(at("agents/b.md"), "second");
  install(TWO, true);
  assert.equal(read("agents/b.md"), "b2\n");
  put(at("agents/b.md"), "third");
  uninstall(true);
  assert.deepEqual(fs.readdirSync(at("agents")).sort(), ["b.md.bak", "b.md.bak2", "b.md.bak3"]);
  assert.deepEqual(
    ["bak", "bak2", "bak3"].map((end) => read(`agents/b.md.${end}`)),
    ["first", "second", "third"],
  );
});

test("a damaged manifest stops both commands until a forced install replaces it", (t) => {
  const outside = { format: 1, version: "1", complete: true, files: { "../notes.md": [] }, folders: [] };
  for (const text of ["", '{"format": 1, "fi', "null", JSON.stringify(outside)]) {
    const { install, uninstall, at, read, home } = setUp(t);
    install(ONE);
    put(at("manifest.json"), text);
    const before = snapshot(home);
    assert.throws(() => install(ONE), /is damaged.*install --force/);
    assert.throws(() => uninstall(true), /is damaged.*install --force/);
    assert.deepEqual(snapshot(home), before);
    install(ONE, true);
    assert.equal(read("manifest.json.bak"), text);
    assert.equal(uninstall().changes.length, Object.keys(ONE).length);
  }
});

test("a manifest from a newer release is refused, even with force", (t) => {
  const { install, uninstall, at } = setUp(t);
  put(at("manifest.json"), '{"format": 2}');
  assert.throws(() => install(ONE, true), /newer cs-scientist \(format 2\)/);
  assert.throws(() => uninstall(true), /newer cs-scientist/);
});

/** Runs `work` and stops it dead at its nth change to the disk, tearing a write. False if it finished first. */
function killedAt(t, nth, work) {
  const death = new Error("killed");
  let count = 0;
  for (const name of ["writeFileSync", "renameSync", "rmSync", "rmdirSync"]) {
    const real = fs[name];
    t.mock.method(fs, name, (...args) => {
      if (++count !== nth) return real(...args);
      if (name === "writeFileSync") real(args[0], "to");
      throw death;
    });
  }
  syncBuiltinESMExports();
  try {
    work();
    return false;
  } catch (error) {
    if (error !== death) throw error;
    return true;
  } finally {
    t.mock.restoreAll();
    syncBuiltinESMExports();
  }
}

const filesOf = (dir) => Object.entries(snapshot(dir)).filter(([, entry]) => entry.startsWith("file"));

for (const [name, earlier, work] of [
  ["a first install", null, (site) => site.install(TWO)],
  ["an upgrade", ONE, (site) => site.install(TWO)],
  ["an uninstall", ONE, (site) => site.uninstall()],
]) {
  test(`${name} killed at any step leaves a whole install or none switched on, and either command recovers`, (t) => {
    for (const reinstall of [true, false]) {
      let step = 1;
      for (; ; step++) {
        const site = setUp(t);
        if (earlier) site.install(earlier);
        if (!killedAt(t, step, () => work(site))) break;

        if (fs.existsSync(site.at("on.json"))) {
          for (const path of Object.keys(site.read("on.json") === "1" ? ONE : TWO)) {
            assert.ok([ONE[path], TWO[path]].includes(site.read(path)), `${path} at step ${step}`);
          }
        }
        if (reinstall) {
          assert.deepEqual(site.install(TWO).kept, []);
          assert.deepEqual(Object.keys(TWO).map(site.read), Object.values(TWO));
        }
        assert.deepEqual(site.uninstall().kept, []);
        assert.deepEqual(filesOf(site.home), [], `step ${step}`);
      }
      assert.ok(step > Object.keys(TWO).length, "the kills must land");
    }
  });
}
