import { CLOSED_FOLDERS, commandsOf, mayEditProject } from "../access.ts";
import type { AgentCall } from "./agent.ts";
import { spellings } from "./spellings.ts";

/** What one call may change. Paths are absolute, in every spelling. */
export interface Leave {
  files: string[];
  /** The project's root, if its files may be edited. */
  project: string | null;
  commands: string[];
}

export function leaveOf({ action, place, writable }: AgentCall): Leave {
  return {
    files: writable.flatMap(spellings),
    project: mayEditProject(action) ? place.root : null,
    commands: commandsOf(action),
  };
}

/**
 * The guard that runs inside a host, given as source so that it needs no install. It expects `fs` and `path` in scope.
 * Each function gives the reason for a refusal, or null. The hosts' own rules would not do for commands: they match by
 * prefix or wildcard, judge each part of a chain alone, and pass what they take to be read-only.
 */
export const GUARD = String.raw`
function realPath(file, links = 40) {
  try {
    return fs.realpathSync.native(file);
  } catch {
    if (path.dirname(file) === file) return file;
    const folder = realPath(path.dirname(file), links);
    const real = path.join(folder, path.basename(file));
    // A write to a link whose target is missing creates that target.
    const link = links > 0 && fs.lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink();
    return link ? realPath(path.resolve(folder, fs.readlinkSync(real)), links - 1) : real;
  }
}

function refuseWrite({ files, project }, file) {
  if (files.some((own) => own.normalize() === file.normalize())) return null;
  const only = "Write only: " + files.join(", ");
  if (project === null) return file + " is not one of this action's files. " + only;
  const closed = ${JSON.stringify(CLOSED_FOLDERS)};
  const way = path.relative(realPath(project), realPath(file));
  const barred = way.toLowerCase().split(path.sep).some((name) => name === ".." || closed.includes(name));
  if (!barred && !path.isAbsolute(way)) return null;
  return file + " is not yours to write. " + only + ", and the project's files outside " + closed.join(" and ") + ".";
}

function refuseCommand({ commands }, command) {
  if (commands.includes(command.trim())) return null;
  return "Nobody approved that command. You may run only these, each exactly as written and alone:\n" + commands.join("\n");
}
`;
