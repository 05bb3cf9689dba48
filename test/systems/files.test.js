import assert from "node:assert/strict";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { writeWhole } from "../../src/store/files.ts";
import { projectStateFile } from "../../src/store/user-state.ts";
import { newProject } from "../support/project.js";

/** Makes the next renames fail with these codes. */
function failRenames(t, codes) {
  const { renameSync } = fs;
  fs.renameSync = (...paths) => {
    if (codes.length > 0) throw Object.assign(new Error("rename failed"), { code: codes.shift() });
    renameSync(...paths);
  };
  syncBuiltinESMExports();
  t.after(() => {
    fs.renameSync = renameSync;
    syncBuiltinESMExports();
  });
}

test("a file that another program holds for a moment is still written", (t) => {
  const { root, read } = newProject({ file: "old" });
  failRenames(t, ["EPERM", "EBUSY", "EACCES"]);
  writeWhole(join(root, "file"), "new");
  assert.equal(read("file"), "new");
});

test("a rename that fails for another reason is not tried again, and the old content stays", (t) => {
  const { root, read } = newProject({ file: "old" });
  failRenames(t, ["ENOSPC"]);
  assert.throws(() => writeWhole(join(root, "file"), "new"), { code: "ENOSPC" });
  assert.deepEqual([read("file"), fs.readdirSync(root)], ["old", ["file"]]);
});

// A link stands in for letter case: the disk gives both spellings one name.
test("a project has one state folder under any spelling, with what 0.1.0 stored under the typed one", () => {
  const { root } = newProject({ "App/file": "" });
  const [real, typed] = [join(root, "App"), join(root, "app")];
  const states = process.env.XDG_STATE_HOME;
  // While nothing is at a path, its folder is named for it as typed, which is all that 0.1.0 did.
  process.env.XDG_STATE_HOME = join(root, "before");
  writeWhole(projectStateFile(typed, "s1/head.json"), "stored");
  process.env.XDG_STATE_HOME = join(root, "after");
  fs.renameSync(join(root, "before"), join(root, "after"));
  if (!fs.existsSync(typed)) fs.symlinkSync(real, typed);

  assert.equal(projectStateFile(typed, "s1/head.json"), projectStateFile(real, "s1/head.json"));
  assert.equal(fs.readFileSync(projectStateFile(real, "s1/head.json"), "utf8"), "stored");
  process.env.XDG_STATE_HOME = states;
});
