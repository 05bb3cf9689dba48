import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { badInput, EXIT } from "../protocol/fault.ts";
import { SESSIONS_FOLDER } from "../protocol/paths.ts";
import { writeWhole } from "../store/files.ts";
import { peek } from "../store/load.ts";
import type { Place } from "../store/project.ts";
import { renderDocument } from "../viewer/page/index.ts";
import { IDLE_MINUTES, serve } from "../viewer/server/index.ts";
import { placeOf, type SessionOptions } from "./options.ts";
import { notify, print } from "./output.ts";

interface ViewOptions extends SessionOptions {
  port?: number;
  export?: string;
}

export async function viewCommand(options: ViewOptions): Promise<number> {
  const place = placeOf(options);
  if (options.export !== undefined) {
    const file = await exportTo(place, resolve(options.export));
    print(options, { session: place.id, file }, file);
    return EXIT.done;
  }
  // A damaged session is reported here, not first in the browser.
  peek(place);
  const { url, closed } = await serve(place, { port: options.port });
  print(options, { session: place.id, url }, url);
  if (!options.json) notify([`Showing ${place.id}. Ctrl-C stops the viewer, and so do ${IDLE_MINUTES} idle minutes.`]);
  await closed;
  return EXIT.done;
}

async function exportTo(place: Place, file: string): Promise<string> {
  if (realPathOf(file).startsWith(realPathOf(join(place.root, SESSIONS_FOLDER)) + sep))
    throw badInput(`${SESSIONS_FOLDER} holds the record itself. Give --export a file outside it.`);
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false)
    throw badInput(`${file} is not a file. Give --export a name such as session.html.`);
  writeWhole(file, await renderDocument(place, { script: null }));
  return file;
}

/** Where a path leads through links, whether or not its last parts exist yet. */
function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}
