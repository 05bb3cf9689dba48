// A throwaway project to take snapshots of, with or without a repository.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { snapshotTree } from "../../src/evidence/project/snapshot.ts";
import { newProject } from "./project.js";

export function treeProject(files, { committed = false } = {}) {
  const project = newProject(files);
  const stateDir = join(project.root, ".cs-scientist/sessions/s");
  const blobDir = join(stateDir, "copies");
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  const env = { PATH: process.env.PATH, HOME: project.env.HOME, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: project.root, env, stdio: "pipe" });
  if (committed) for (const args of [["init"], ["add", "-A"], ["commit", "-m", "start"]]) git(...args);
  return {
    ...project,
    blobDir,
    bench: { root: project.root, stateDir },
    git,
    snapshot: () => snapshotTree(project.root, blobDir),
    stored: () =>
      readdirSync(blobDir)
        .filter((name) => !name.endsWith(".json"))
        .map((name) => readFileSync(join(blobDir, name), "utf8")),
    /** Each edit is new content, null to delete, or a [from, to] replacement. */
    edit(edits) {
      for (const [path, edit] of Object.entries(edits)) {
        if (edit === null) project.remove(path);
        else if (!Array.isArray(edit)) project.write(path, edit);
        else if (project.read(path).includes(edit[0])) project.write(path, project.read(path).replace(...edit));
        else throw new Error(`${path} does not contain ${edit[0]}`);
      }
    },
  };
}
