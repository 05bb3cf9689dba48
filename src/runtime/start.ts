import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Beginning, begin } from "../engine/begin.ts";
import { settle } from "../engine/settle.ts";
import { giveSources } from "../engine/sources.ts";
import { emptyState } from "../engine/state.ts";
import { Turn } from "../engine/turn.ts";
import { MASK_WORD } from "../evidence/secrets/mask.ts";
import { storeCopy } from "../loader/folder.ts";
import { guardTurn } from "../loader/guard.ts";
import { loadMode } from "../loader/load.ts";
import type { Request } from "../mode/context.ts";
import type { Driver } from "../protocol/action.ts";
import { Fault } from "../protocol/fault.ts";
import { SESSIONS_FOLDER } from "../protocol/paths.ts";
import { hasExisted } from "../store/gone.ts";
import { withLock } from "../store/lock.ts";
import { leaveNotices } from "../store/notices.ts";
import { owes } from "../store/owed.ts";
import { type Place, sessionDir, sessionIds } from "../store/project.ts";
import { allowCommands } from "./allow-commands.ts";
import { givenOnly, resolveSettings } from "./config.ts";
import { readIntake, type StartRequest } from "./intake.ts";
import { locateSources } from "./locate-sources.ts";
import { MASKED_NOTICE } from "./persons-text.ts";
import { finish, transact } from "./transact.ts";
import { worldOf } from "./world.ts";

/** Earlier work that one session, and only one, takes over. */
export interface Succession extends Pick<Beginning, "inherit"> {
  existing(): Place | null;
}

export async function start(
  root: string,
  request: StartRequest,
  driver: Driver,
  succession?: Succession,
): Promise<Place> {
  const mode = await loadMode(request.mode, root);
  const flags = givenOnly(request.settings ?? {});
  const settings = resolveSettings(root, flags);
  const typed = request.mode.toLowerCase();
  const intake = { ...(await readIntake(root, request, settings)), ...(typed !== mode.name && { alias: typed }) };
  const sources = locateSources(root, mode, request.sources ?? [], request.cwd);
  const notices = flags.commit ? await (await import("./git-options.ts")).checkCommit(root, mode.graph) : [];
  allowCommands(root, request.allowCommands);
  await claimOwedNames(root);
  // The project's own lock, so that two starts in one second take different names.
  return withLock(join(root, SESSIONS_FOLDER), () => {
    const existing = succession?.existing();
    if (existing) return existing;
    const place = request.job ? { root, id: request.job.newId() } : freePlace(root, mode.name, intake);
    const turn = new Turn({ ...emptyState(), settings }, intake.at, worldOf(place, settings), mode);
    const copy = mode.source && storeCopy(turn, mode.source);
    guardTurn(turn, () => {
      begin(turn, { id: place.id, request: intake, settings, flags, driver, copy, inherit: succession?.inherit });
      giveSources(turn, sources);
      settle(turn);
    });
    finish(place, turn, null, new Set());
    leaveNotices(place, [...notices, ...(intake.text.includes(MASK_WORD) ? [MASKED_NOTICE] : [])]);
    return place;
  });
}

/** A start that was killed may not have written the files that keep another session from taking its result's name. */
async function claimOwedNames(root: string): Promise<void> {
  for (const place of sessionIds(root)
    .map((id) => ({ root, id }))
    .filter(owes)) {
    await transact(place, () => {}).catch((error) => {
      // A damaged session is no reason to refuse a new one.
      if (!(error instanceof Fault)) throw error;
    });
  }
}

function freePlace(root: string, mode: string, { words, at }: Request): Place {
  const slug = words.slice(0, 3).join("-") || "session";
  for (let copy = 1; ; copy++) {
    const place = { root, id: `${slug}${copy > 1 ? `-${copy}` : ""}_${mode}_${at.slice(0, 10).replaceAll("-", "")}` };
    // The name of a session that is gone stays taken: its state is still there, and a stash may bring it back.
    if (!existsSync(sessionDir(place)) && !hasExisted(place)) return place;
  }
}
