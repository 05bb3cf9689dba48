import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { World } from "../../engine/turn.ts";
import type { Ref } from "../../protocol/action.ts";
import { refused } from "../../protocol/fault.ts";
import { sessionPath } from "../../protocol/paths.ts";
import type { Settings } from "../../protocol/settings.ts";
import { decodeText } from "../../protocol/text.ts";
import { fileWithin } from "../../runtime/read-within.ts";
import type { Masker } from "../../runtime/secrets.ts";
import { worldOf } from "../../runtime/world.ts";
import { type Place, sessionDir } from "../../store/project.ts";

/** A stored file's text, or why the page does not show it. */
export interface Shown {
  path: string;
  text: string | null;
  problem: string | null;
}

export type Show = (ref: Ref) => Shown;

/** A journal may come from someone else, so a file that it names or links outside the session is not opened. */
export function confinedWorld(place: Place, settings: Settings, masker?: Masker): World {
  const world = worldOf(place, settings);
  const folder = resolve(sessionDir(place));
  return {
    ...world,
    stored(ref) {
      const path = join(folder, ref.path);
      if (existsSync(path) && fileWithin(folder, path) === null)
        throw refused(`${ref.path} is outside the session's folder, or is not a regular file.`);
      // Sources and delivered files may show keys as examples.
      const shapes = !/^sources\/|^actions\/[^/]+\/files\//.test(ref.path);
      return masker ? masker.bytes(world.stored(ref), { shapes }) : world.stored(ref);
    },
  };
}

export function shower(place: Place, world: World): Show {
  return (ref) => {
    const path = sessionPath(place.id, ref.path);
    try {
      return { path, text: decodeText(world.stored(ref)), problem: null };
    } catch (error) {
      return { path, text: null, problem: (error as Error).message };
    }
  };
}
