import { constants } from "node:buffer";
import { lstatSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { isInside } from "../hosts/paths.ts";
import { badInput } from "../protocol/fault.ts";
import { hashOf } from "../protocol/hash.ts";
import { SESSIONS_FOLDER } from "../protocol/paths.ts";
import { maskerFor, noteSecretFiles } from "../runtime/secrets.ts";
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

/** An export's last line, with the hash of all before it. */
const SEAL = /<!-- cs-scientist export ([0-9a-f]{64}) -->\r?\n$/;

export async function viewCommand(options: ViewOptions): Promise<void> {
  const place = placeOf(options);
  if (options.export !== undefined) return exportTo(place, resolve(options.export), options);
  // A damaged session is reported here, not first in the browser.
  peek(place);
  const { url, closed } = await serve(place, { port: options.port });
  print(options, { session: place.id, url }, url);
  if (!options.json) notify([`Showing ${place.id}. Ctrl-C stops the viewer, and so do ${IDLE_MINUTES} idle minutes.`]);
  await closed;
}

async function exportTo(place: Place, file: string, options: ViewOptions): Promise<void> {
  if (isInside(join(place.root, SESSIONS_FOLDER), file))
    throw badInput(`${SESSIONS_FOLDER} holds the record itself. Give --export a file outside it.`);
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false)
    throw badInput(`${file} is not a file. Give --export a name such as session.html.`);
  if (!mayReplace(file))
    throw badInput(
      `${file} exists and is not an unchanged export, so it is left as it is. Give --export another name, or delete it first.`,
    );
  noteSecretFiles(place.root);
  const notices: string[] = [];
  const onDamage = (problem: string): void => {
    notices.push(problem, "The page shows only what can be read. To check the session, run: cs-scientist verify");
  };
  const page = await renderDocument(place, { script: null, onDamage, masker: maskerFor(place.root) });
  writeWhole(file, `${page}<!-- cs-scientist export ${hashOf(page)} -->\n`);
  notify(notices);
  print(options, { session: place.id, file, ...(notices.length > 0 && { notices }) }, file);
}

/** A link is the user's own, whatever it leads to. */
function mayReplace(file: string): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats) return true;
  if (!stats.isFile() || stats.size > constants.MAX_STRING_LENGTH) return false;
  const text = readFileSync(file, "utf8");
  const seal = SEAL.exec(text);
  return seal !== null && seal[1] === hashOf(text.slice(0, seal.index));
}
