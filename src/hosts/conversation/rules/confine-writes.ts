import { join, relative, sep } from "node:path";
import type { AgentAction } from "../../../protocol/action.ts";
import { actionPath, sessionDir } from "../../../store/project.ts";
import { CLOSED_FOLDERS, hasCapability, mayEditProject } from "../../access.ts";
import { isInside, realPath } from "../../paths.ts";
import type { Session } from "../session.ts";
import { APPROVE, type Decision, deny, PASS } from "../vocabulary.ts";

/** An agent writes its action's files, and the project's if the action says so. Those are the user's to allow. */
export function confineWrites(session: Session, action: AgentAction, paths: string[]): Decision {
  const { place } = session;
  const own = [...action.writes, actionPath(place, action.id, "result.json")].map((file) => join(place.root, file));
  const isOwn = (path: string) => own.some((file) => realPath(file) === realPath(path));
  const editing = mayEditProject(action);
  const stray = paths.find((path) => !isOwn(path) && !(editing && isProjectFile(session, path)));
  if (stray !== undefined || paths.length === 0) {
    const allowed = editing ? [...own, `the project's files outside ${CLOSED_FOLDERS.join(" and ")}`] : own;
    return deny(`${stray ?? "That file"} is not yours to write. This task writes only:\n${allowed.join("\n")}`);
  }
  // What an editing role delivers is the user's own code, and a link can lead out of the project.
  const ours = hasCapability(action, "edit") ? sessionDir(place) : place.root;
  return paths.every((path) => isOwn(path) && isInside(ours, path) && isInside(place.root, path)) ? APPROVE : PASS;
}

function isProjectFile({ place, host }: Session, path: string): boolean {
  // Some file systems ignore letter case.
  const names = [path, realPath(path)].flatMap((name) => relative(place.root, name).toLowerCase().split(sep));
  return (
    isInside(place.root, path) && !isInside(host.stateDir, path) && !names.some((name) => CLOSED_FOLDERS.includes(name))
  );
}
