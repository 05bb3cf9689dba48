import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isPromptSkill } from "../../hosts/conversation/command-names.ts";
import { hashOf } from "../../protocol/hash.ts";
import { firstFew } from "../../protocol/text.ts";
import { isHostsCopy, readSource } from "../source.ts";
import { filesOf, type RenderedFile } from "../target.ts";
import { type Outcome, problem, reinstall, type Subject, warning } from "./check.ts";

const NAMED_AT_MOST = 3;

export function checkFiles({ target, configDir, manifest }: Subject): Outcome[] {
  const missing: string[] = [];
  const edited: string[] = [];
  for (const [path, hashes] of Object.entries(manifest.files)) {
    const full = join(configDir, path);
    if (!statSync(full, { throwIfNoEntry: false })?.isFile()) missing.push(full);
    else if (!hashes.includes(hashOf(readFileSync(full)))) edited.push(full);
  }
  const keepOrRestore = `If you meant it, nothing. Otherwise this backs yours up and restores ours. ${reinstall(target, true)}`;
  // A prompt or a workflow is the person's to tune. Nobody tunes a bundle.
  const [prompts, program] = [true, false].map((wanted) =>
    edited.filter((path) => (path.endsWith(".md") || path.startsWith(join(configDir, "workflows"))) === wanted),
  );
  const findings = [
    missing.length > 0 && problem("files_missing", `Missing: ${some(missing)}.`, reinstall(target)),
    program?.length &&
      problem("program_changed", `Changed since the install: ${some(program)}.`, reinstall(target, true)),
    prompts?.length && warning("files_edited", `Edited, so upgrades pass over: ${some(prompts)}.`, keepOrRestore),
  ].filter((finding) => typeof finding === "object");
  const also = Object.keys(manifest.files).some((path) => path.startsWith("workflows/"))
    ? ", saved workflows included"
    : "";
  return findings.length > 0
    ? findings
    : [`All ${Object.keys(manifest.files).length} files match the manifest${also}.`];
}

export function checkAgainstPackage(subject: Subject): Outcome[] {
  const { target, machine, configDir, manifest } = subject;
  if (isHostsCopy()) return [];
  const source = readSource();
  const files = filesOf(target, source, machine, manifest.workflows);
  const taken = files
    .map(({ path }) => path)
    .filter((path) => !manifest.files[path] && statSync(join(configDir, path), { throwIfNoEntry: false }));
  if (taken.length > 0) {
    const message = `Another file stands in place of ours: ${some(taken.map((path) => join(configDir, path)))}.`;
    const fix = `This backs it up and writes ours. ${reinstall(target, true)}`;
    if (!taken.every(isExtra)) return [problem("files_taken", message, fix)];
    const rest = files.filter(({ path }) => !taken.includes(path));
    return [
      warning("name_taken", message, `To keep yours, nothing. ${fix}`),
      ...compare(subject, source.version, rest),
    ];
  }
  return compare(subject, source.version, files);
}

/** Sessions work without it. */
function isExtra(path: string): boolean {
  return path.startsWith("workflows/") || isPromptSkill(path.match(/^commands\/(.+)\.md$/)?.[1]);
}

function compare({ target, configDir, manifest }: Subject, version: string, files: RenderedFile[]): Outcome[] {
  if (manifest.version !== version) {
    const message = `The host has cs-scientist ${manifest.version}, and this package is ${version}.`;
    return [warning("out_of_date", message, reinstall(target))];
  }
  const differing = files
    .filter(({ path, content }) => !manifest.files[path]?.includes(hashOf(content)))
    .map(({ path }) => join(configDir, path));
  if (differing.length === 0) return [`They are those of this package, ${version}.`];
  return [warning("out_of_date", `This package would write something else to ${some(differing)}.`, reinstall(target))];
}

function some(paths: string[]): string {
  return firstFew(paths, NAMED_AT_MOST);
}
