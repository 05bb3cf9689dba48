import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { isSecretName, mayBeSecretName } from "../../evidence/secrets/names.ts";
import { badInput } from "../../protocol/fault.ts";
import { codeBlock, codeSpan, inline, prose } from "../../protocol/markdown.ts";
import type { Reading } from "../../protocol/reading.ts";
import { oneLine } from "../../protocol/text.ts";
import { render } from "../../runtime/render.ts";
import { headingsOf } from "./headings.ts";
import type { Job } from "./job.ts";
import { noticeOf } from "./notice.ts";
import { Draft, HEADINGS, type Step } from "./onboarding/draft.ts";
import { type Facts, gatherFacts } from "./onboarding/facts.ts";
import { foldersOf, languagesOf } from "./onboarding/layout.ts";
import { mentionProblems } from "./onboarding/mentions.ts";
import { openRepository, type Repository } from "./onboarding/repository.ts";
import { type Traced, tidyPath, traceCommand, traceSetting } from "./onboarding/trace.ts";
import { skill } from "./skill.ts";

const MOST = { listed: 40, commands: 120, commandsOfFile: 25, commandLength: 200 };
const LOGIN = /:\/\/[^\s/:]*:[^\s/]+@|\bbearer \S/i;

export const projectOnboarding = skill({
  file: "ONBOARDING.md",
  draft: Draft,
  async brief(job) {
    const repository = await repositoryOf(job);
    const { files, folder } = repository;
    const facts = gatherFacts(repository);
    const first = (items: string[]): string => items.slice(0, MOST.listed).map(codeSpan).join(", ");
    return {
      folder: codeSpan(folder),
      count: files.length,
      languages: languagesText(repository),
      top: first(files.filter((path) => !path.includes("/"))),
      folders: foldersOf(files, MOST.listed)
        .map(({ name, count }) => `${codeSpan(name)} ${count}`)
        .join(", "),
      entries: first(facts.entries),
      variables: first(facts.variables.map(({ name }) => name)),
      unreadable: first(facts.unreadable),
      unread: facts.unread,
      ...commandsShown(facts),
    };
  },
  async check(job, draft) {
    const repository = await repositoryOf(job);
    const facts = gatherFacts(repository);
    const problems = mentionProblems(repository, facts, draft);
    const passed = <T>(reading: Reading<T>): T[] => {
      if ("value" in reading) return [reading.value];
      problems.push(...reading.problems);
      return [];
    };
    const h = headingsOf(HEADINGS, draft.headings, ["stale"]);
    const steps = (written: Step[]): string[] =>
      written.flatMap((step) =>
        passed(traceCommand(repository, facts, step)).map((traced) => stepShown(step, traced, h)),
      );
    const places = (written: { path: string; about: string }[]): object[] =>
      written.map(({ path, about }) => ({ path: codeSpan(tidyPath(path)), about: inline(about) }));
    const explained = draft.settings.flatMap((setting) =>
      passed(traceSetting(repository, facts, setting)).map((file) => ({ ...setting, file })),
    );
    const others = facts.variables.filter(({ name }) => !explained.some((setting) => setting.name === name));
    const page = render("skills/project-onboarding/page", {
      h,
      title: inline(draft.title),
      notice: noticeOf("project-onboarding", draft.notice),
      summary: prose(draft.summary),
      languages: languagesText(repository),
      needs: facts.needs.map(({ text, file }) => `${codeSpan(text)} (${codeSpan(file)})`).join(", "),
      setup: steps(draft.setup),
      settings: [...explained, ...others.slice(0, MOST.listed).map((variable) => ({ ...variable, about: "" }))].map(
        ({ name, about, file }) => ({ name: codeSpan(name), about: inline(about), file: codeSpan(file) }),
      ),
      everyday: steps(draft.everyday),
      map: places(draft.map),
      reading: places(draft.reading),
      conventions: places(draft.conventions.map(({ path, text }) => ({ path, about: text }))),
      firstTask: draft.first_task && prose(draft.first_task),
      gaps: draft.gaps.map(inline),
    });
    return problems.length > 0 ? { problems } : { value: { page } };
  },
});

async function repositoryOf({ root, cwd, inputs }: Job): Promise<Repository> {
  const [named] = inputs;
  const folder = named === undefined ? root : resolve(cwd, named);
  const remedy = "Give one folder in quotes, or none for the whole project.";
  if (inputs.length > 1) throw badInput(`A guide covers one folder, and ${inputs.length} inputs were given. ${remedy}`);
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw badInput(`"${named}" is not a folder (looked in ${cwd}). ${remedy}`);
  const repository = await openRepository(realpathSync(folder));
  if (repository.files.length === 0)
    throw badInput(`${folder} has no files to describe. Run this in a project's folder.`);
  return repository;
}

function languagesText({ files }: Repository): string {
  return languagesOf(files)
    .map(({ name, count }) => `${name} ${count}`)
    .join(", ");
}

function commandsShown({ read, commands }: Facts): object {
  const fit = commands.filter(({ run }) => run.length <= MOST.commandLength && !holdsCredential(run));
  const shown = read
    .flatMap((path) => fit.filter(({ file }) => file === path).slice(0, MOST.commandsOfFile))
    .slice(0, MOST.commands);
  const sources = read.map((path) => ({
    file: codeSpan(path),
    commands: shown
      .filter(({ file }) => file === path)
      .map(({ run, body }) => ({ run: codeSpan(run), body: body && !holdsCredential(body) && oneLine(body, 80) })),
  }));
  return { sources, hidden: commands.length - shown.length };
}

function holdsCredential(command: string): boolean {
  const givesSecret = ([, name = "", joint]: string[]): boolean =>
    joint === "=" || name.startsWith("-") ? mayBeSecretName(name) : isSecretName(name);
  return LOGIN.test(command) || [...command.matchAll(/(?<![\w-])([\w-]+)([= ])(?=\S)/g)].some(givesSecret);
}

function stepShown({ purpose }: Step, traced: Traced, h: typeof HEADINGS): string {
  const { run, origin, file, line, folder, stale } = traced;
  const notes = [
    folder !== null && folder !== "." && `${h.folder} ${codeSpan(folder)}`,
    `${h[origin]} ${codeSpan(line ? `${file}:${line}` : file)}`,
    stale && `**${h.stale}**`,
  ];
  return `${inline(purpose)} (${notes.filter(Boolean).join("; ")})\n\n${codeBlock(run)}`;
}
