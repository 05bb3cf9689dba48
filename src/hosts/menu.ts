import { listModes } from "../loader/catalog.ts";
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
