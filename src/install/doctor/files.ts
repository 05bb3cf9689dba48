import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isPromptSkill } from "../../hosts/conversation/command-names.ts";
import { hashOf } from "../../protocol/hash.ts";
import { firstFew } from "../../protocol/text.ts";
import { isHostsCopy, readSource } from "../source.ts";
import { filesOf } from "../target.ts";
import { type Outcome, problem, reinstall, type Subject, warning } from "./check.ts";

const NAMED_AT_MOST = 3;

export function checkFiles({ target, configDir, manifest }: Subject): Outcome[] {
  const paths = Object.keys(manifest.files);
  const missing = paths.filter((path) => !statSync(join(configDir, path), { throwIfNoEntry: false })?.isFile());
  const edited = paths.filter(
    (path) => !missing.includes(path) && !manifest.files[path]?.includes(hashOf(readFileSync(join(configDir, path)))),
  );
  // A prompt or a workflow is the person's to tune. Nobody tunes a bundle.
  const prompts = edited.filter((path) => path.endsWith(".md") || path.startsWith("workflows/"));
  const program = edited.filter((path) => !prompts.includes(path));
  const restore = reinstall(target, true);
  const keepOrRestore = `If you meant it, nothing. Otherwise this backs yours up and restores ours. ${restore}`;
  const findings = [
    missing.length > 0 && problem("files_missing", `Missing: ${some(configDir, missing)}.`, reinstall(target)),
    program.length > 0 &&
      problem("program_changed", `Changed since the install: ${some(configDir, program)}.`, restore),
    prompts.length > 0 &&
      warning("files_edited", `Edited, so upgrades pass over: ${some(configDir, prompts)}.`, keepOrRestore),
  ].filter((finding) => finding !== false);
  const also = paths.some((path) => path.startsWith("workflows/")) ? ", saved workflows included" : "";
  return findings.length > 0 ? findings : [`All ${paths.length} files match the manifest${also}.`];
}

export function checkAgainstPackage({ target, machine, configDir, manifest }: Subject): Outcome[] {
  if (isHostsCopy()) return [];
  const source = readSource();
  const differing = filesOf(target, source, machine, manifest.workflows)
    .filter(({ path, content }) => !manifest.files[path]?.includes(hashOf(content)))
    .map(({ path }) => path);
  const taken = differing.filter((path) => !manifest.files[path] && existsSync(join(configDir, path)));
  const message = `Another file stands in place of ours: ${some(configDir, taken)}.`;
  const fix = `This backs it up and writes ours. ${reinstall(target, true)}`;
  if (!taken.every(isExtra)) return [problem("files_taken", message, fix)];

  const findings = taken.length > 0 ? [warning("name_taken", message, `To keep yours, nothing. ${fix}`)] : [];
  const outOfDate = (why: string): Outcome[] => [...findings, warning("out_of_date", why, reinstall(target))];
  if (manifest.version !== source.version)
    return outOfDate(`The host has cs-scientist ${manifest.version}, and this package is ${source.version}.`);
  const stale = differing.filter((path) => !taken.includes(path));
  if (stale.length > 0) return outOfDate(`This package would write something else to ${some(configDir, stale)}.`);
  return [...findings, `They are those of this package, ${source.version}.`];
}

/** Sessions work without it. */
function isExtra(path: string): boolean {
  return path.startsWith("workflows/") || isPromptSkill(path.match(/^commands\/(.+)\.md$/)?.[1]);
}

function some(configDir: string, paths: string[]): string {
  const full = paths.map((path) => join(configDir, path));
  return firstFew(full, NAMED_AT_MOST);
}
