import { sessionPath } from "../protocol/paths.ts";
import { oneLine } from "../protocol/text.ts";
import { snapshot } from "../runtime/sources.ts";
import { placeOf, type SessionOptions } from "./options.ts";
import { print } from "./output.ts";

export async function snapshotCommand(named: string, options: SessionOptions): Promise<void> {
  const place = placeOf(options);
  const { id, location, title, pages, abstractOnly, text } = await snapshot(place, named, process.cwd());
  const file = sessionPath(place.id, text.path);
  const lines = [
    `${id}: ${oneLine(title, 200)}${pages ? ` (${pages} pages)` : ""}${abstractOnly ? " (abstract only)" : ""}`,
    `Quote from this file, and cite it as ${id}: ${file}`,
  ];
  print(
    options,
    { session: place.id, id, location, title, pages, abstract_only: abstractOnly, text_file: file },
    lines.join("\n"),
  );
}
