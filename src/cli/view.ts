import { constants } from "node:buffer";
import { lstatSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { isInside } from "../hosts/paths.ts";
import { badInput, EXIT } from "../protocol/fault.ts";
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

/** How every export so far starts and ends. */
const EXPORT_START =
  /^<!doctype html>\s+<html lang="en">\s+<head>\s+(?:<meta [^\n]*\s+)*<title>[^<]* · cs-scientist<\/title>\s+<link rel="icon" href="data:,">\s+<style>/;
const EXPORT_END = /<\/main>\s+<\/body>\s+<\/html>\s*$/;

export async function viewCommand(options: ViewOptions): Promise<number> {
  const place = placeOf(options);
  if (options.export !== undefined) return exportTo(place, resolve(options.export), options);
  // A damaged session is reported here, not first in the browser.
  peek(place);
  const { url, closed } = await serve(place, { port: options.port });
  print(options, { session: place.id, url }, url);
  if (!options.json) notify([`Showing ${place.id}. Ctrl-C stops the viewer, and so do ${IDLE_MINUTES} idle minutes.`]);
  await closed;
  return EXIT.done;
}

async function exportTo(place: Place, file: string, options: ViewOptions): Promise<number> {
  if (isInside(join(place.root, SESSIONS_FOLDER), file))
    throw badInput(`${SESSIONS_FOLDER} holds the record itself. Give --export a file outside it.`);
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false)
    throw badInput(`${file} is not a file. Give --export a name such as session.html.`);
  if (!mayReplace(file))
    throw badInput(
      `${file} exists and is no export of cs-scientist's, so it is left as it is. Give --export another name.`,
    );
  noteSecretFiles(place.root);
  const notices: string[] = [];
  const onDamage = (problem: string): void => {
    notices.push(problem, "The page shows only what can be read. To check the session, run: cs-scientist verify");
  };
  writeWhole(file, await renderDocument(place, { script: null, onDamage, masker: maskerFor(place.root) }));
  notify(notices);
  print(options, { session: place.id, file, ...(notices.length > 0 && { notices }) }, file);
  return EXIT.done;
}

/** A link is the user's own, whatever it leads to. */
function mayReplace(file: string): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats) return true;
  if (!stats.isFile() || stats.size > constants.MAX_STRING_LENGTH) return false;
  const text = readFileSync(file, "utf8");
  return EXPORT_START.test(text) && EXPORT_END.test(text.slice(-200));
}
