import { findMode, type ListedMode, listModes, noSuchMode } from "../loader/catalog.ts";
import { loadMode } from "../loader/load.ts";
import { oneLine, visible } from "../protocol/text.ts";

/** The modes to choose from in a project. A checked skill has a command of its own. */
export function menuOf(root: string): { name: string; label: string }[] {
  return listModes(root)
    .filter(({ menu, origin }) => menu || origin !== "built-in")
    .map(({ name, description }) => ({
      name,
      label: `${name}: ${visible(oneLine(description)) || "not trusted yet"}`,
    }));
}

/** Loads a user's mode, so that the person hears that it is untrusted or broken before they write a request. */
export async function usableMode(typed: string, root: string): Promise<ListedMode> {
  const listed = findMode(typed, root);
  if (!listed) throw noSuchMode(typed, root);
  if (listed.origin === "built-in") return listed;
  return { ...listed, ...(await loadMode(typed, root)).graph };
}
