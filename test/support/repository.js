// A throwaway repository on the branch main, with one commit and an identity of its own.
import { treeProject } from "./tree.js";

// The runtime's git runs in this process, and must not read the settings of whoever runs the tests.
process.env.GIT_CONFIG_GLOBAL = "/dev/null";
process.env.GIT_CONFIG_NOSYSTEM = "1";

export function repository(files) {
  const project = treeProject(files, { committed: true });
  project.git("branch", "-M", "main");
  project.git("config", "user.name", "Ada");
  project.git("config", "user.email", "ada@example.invalid");
  return { ...project, says: (...args) => String(project.git(...args)).trimEnd() };
}
