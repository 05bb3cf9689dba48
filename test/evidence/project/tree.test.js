import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { applyPatch } from "diff";
import fc from "fast-check";
import { freezeTests } from "../../../src/evidence/freeze/freeze.ts";
import { readBlob } from "../../../src/evidence/project/blobs.ts";
import { describeChange } from "../../../src/evidence/project/change.ts";
import { changesBetween, diffText, withTexts } from "../../../src/evidence/project/diff.ts";
import { snapshotTree } from "../../../src/evidence/project/snapshot.ts";
import { treeProject } from "../../support/tree.js";

const paths = (before, after) => changesBetween(before, after).map(({ path }) => path);
const diff = async ({ blobDir }, before, after) => diffText(await withTexts(blobDir, changesBetween(before, after)));

for (const committed of [true, false]) {
  const where = committed ? "with git" : "without git";

  test(`${where}, the diff starts from uncommitted work and is blind to CRLF`, async () => {
    const files = { "a.js": "1\n", "dos.js": "x\r\ny\r\n", "año nuevo.js": "old\n", "unix.js": "u\n" };
    const project = treeProject(files, { committed });
    project.edit({ "a.js": "mine\n" });
    const before = await project.snapshot();
    project.edit({ "a.js": "mine\nyours\n", "dos.js": "x\ny\n", "unix.js": "u\r\n", "año nuevo.js": null });
    project.write("constructor", "new\n");
    assert.equal(
      await diff(project, before, await project.snapshot()),
      "--- a/a.js\n+++ b/a.js\n@@ -1,1 +1,2 @@\n mine\n+yours\n" +
        "--- a/año nuevo.js\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-old\n" +
        "--- /dev/null\n+++ b/constructor\n@@ -0,0 +1,1 @@\n+new\n",
    );
    assert.equal(await readBlob(project.blobDir, before["dos.js"]), "x\ny\n");
  });

  test(`${where}, ignored files, products and secrets are never stored, and binaries and huge files never shown`, async () => {
    const files = { ".gitignore": "*.local*\n/jest.config.js\n", "sub/.gitignore": "!*.local\n", "package.json": "{}" };
    const project = treeProject({ ...files, ".env": "A=HIDDEN" }, { committed });
    const before = await project.snapshot();
    const absent = ["a.local", ".env", "sub/.env.production", "id_rsa", "node_modules/a/i.js", "target/debug/x"];
    absent.push("sub/__pycache__/a.pyc", "coverage/index.html", "junit.xml", ".pytest_cache/v", "dist/a.js");
    for (const path of absent) project.write(path, "HIDDEN");
    const present = {
      ".npmrc": "//example.invalid/:_authToken=HIDDEN\nscript-shell=sh\n",
      "big.txt": "UNSHOWN\n".repeat(200_000),
      "deploy.txt": "-----BEGIN PRIVATE KEY-----\nHIDDEN",
      "image.png": "\0\0\0UNSHOWN\x01",
      "jest.config.js": "HIDDEN",
      "src/coverage/index.js": "source",
      "sub/b.local": "wanted",
    };
    project.edit(present);
    const after = await project.snapshot();
    assert.deepEqual(paths(before, after), Object.keys(present));
    assert.ok(!project.stored().join().includes("HIDDEN"));
    assert.doesNotMatch(await diff(project, before, after), /HIDDEN|UNSHOWN/);
  });
}

test("what git has is not copied, and the repository is left as it was", async () => {
  const project = treeProject({ "a.js": "a\n", "b.js": "b\r\n", "c.js": "c\n" }, { committed: true });
  project.git("update-index", "--assume-unchanged", "c.js");
  project.edit({ "c.js": "edited\n", "a.js": "a\n" });
  const state = () => [readFileSync(join(project.root, ".git/index")), project.git("count-objects")];
  const was = state();
  const tree = await project.snapshot();
  assert.deepEqual(project.stored(), ["edited\n"]);
  assert.equal(await readBlob(project.blobDir, tree["a.js"]), "a\n");
  assert.deepEqual(state(), was);
});

test("a project may be a folder of a repository, be ignored by one, or hold another", async () => {
  const project = treeProject({ ".gitignore": "out/\n", "app/a.js": "a\n", "out/b.js": "b\n" }, { committed: true });
  const of = (folder) => snapshotTree(join(project.root, folder), join(project.root, folder, ".cs-scientist/blobs"));
  assert.equal(await readBlob(join(project.root, "app/.cs-scientist/blobs"), (await of("app"))["a.js"]), "a\n");
  assert.deepEqual(Object.keys(await of("out")), ["b.js"]);
  project.git("init", "inner");
  project.write("inner/c.js", "c\n");
  assert.deepEqual(Object.keys(await project.snapshot()), [".gitignore", "app/a.js", "inner/c.js"]);
});

test("a link is recorded and never followed", { skip: process.platform === "win32" }, async () => {
  const project = treeProject({ ".env": "HIDDEN" });
  symlinkSync(".env", join(project.root, "link"));
  symlinkSync(".", join(project.root, "loop"));
  assert.deepEqual(Object.keys(await project.snapshot()), ["link", "loop"]);
  assert.deepEqual(project.stored().sort(), [".", ".env"]);
});

test("a remembered hash gives way to an edit of the same size, and a damaged cache is harmless", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() + 60_000 });
  const project = treeProject({ "a.js": "1\n" });
  const before = await project.snapshot();
  project.edit({ "a.js": "2\n" });
  const after = await project.snapshot();
  assert.deepEqual(paths(before, after), ["a.js"]);
  project.write(".cs-scientist/sessions/s/copies/seen.json", "{");
  assert.deepEqual(await project.snapshot(), after);
});

test("a diff applied to the old text gives the new", async () => {
  const project = treeProject({});
  const text = fc.array(fc.constantFrom("a\n", "b\n", "\n", "é", "-- x\n"), { minLength: 1 }).map((p) => p.join(""));
  const roundTrip = async (old, now) => {
    fc.pre(old !== now);
    project.write("f", old);
    const before = await project.snapshot();
    project.write("f", now);
    assert.equal(applyPatch(old, await diff(project, before, await project.snapshot())), now);
  };
  const rewritten = ["a\n".repeat(1100), "b\n".repeat(1100)];
  await fc.assert(fc.asyncProperty(text, text, roundTrip), { seed: 4, numRuns: 15, examples: [rewritten] });
});

test("a line taken out of a frozen test after red is shown, even if it starts like a diff's heading", async () => {
  const project = treeProject({ "test/expected.sql": "select 1;\n-- 1 row\n" });
  const base = await project.snapshot();
  const red = await freezeTests(project.bench, base, { tests: [], code: [], commands: [] });
  const sinceRed = async (text) => {
    project.write("test/expected.sql", text);
    const request = { planned: [], outputs: [], commands: [], red };
    return (await describeChange(project.bench, base, await project.snapshot(), request)).sinceRed;
  };
  assert.equal(await sinceRed("select 1;\n-- 1 row\nselect 2;\n"), "");
  assert.match(await sinceRed("select 1;\n"), /^--- 1 row$/m);
});
