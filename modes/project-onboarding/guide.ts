import { gatherFacts, type Repository } from "cs-scientist/evidence";
import { codeBlock, codeSpan, inline, prose } from "cs-scientist/mode";
import { type Draft, type Step, WORDS } from "./draft.ts";
import { mentionProblems } from "./mentions.ts";
import { languagesText, MOST } from "./survey.ts";
import { type Reading, type Traced, tidyPath, traceCommand, traceSetting } from "./trace.ts";

/** Holds a draft against the repository: what is wrong with it, and the data for its page. */
export function traceGuide(repository: Repository, draft: Draft): { problems: string[]; page: object } {
  const facts = gatherFacts(repository);
  const problems = mentionProblems(repository, facts, draft);
  const passed = <T>(reading: Reading<T>): T[] => {
    if ("value" in reading) return [reading.value];
    problems.push(...reading.problems);
    return [];
  };
  const { headings, notice } = WORDS.of(draft);
  const steps = (written: Step[]): string[] =>
    written.flatMap((step) =>
      passed(traceCommand(repository, facts, step)).map((traced) => stepShown(step, traced, headings)),
    );
  const places = (written: { path: string; about: string }[]): object[] =>
    written.map(({ path, about }) => ({ path: codeSpan(tidyPath(path)), about: inline(about) }));
  const explained = draft.settings.flatMap((setting) =>
    passed(traceSetting(repository, facts, setting)).map((file) => ({ ...setting, file })),
  );
  const others = facts.variables.filter(({ name }) => !explained.some((setting) => setting.name === name));
  const page = {
    headings,
    title: inline(draft.title),
    notice,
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
  };
  return { problems, page };
}

function stepShown({ purpose }: Step, traced: Traced, headings: Record<string, string>): string {
  const { run, origin, file, line, folder, stale } = traced;
  const notes = [
    folder !== null && folder !== "." && `${headings.folder} ${codeSpan(folder)}`,
    `${headings[origin]} ${codeSpan(line ? `${file}:${line}` : file)}`,
    stale && `**${headings.stale}**`,
  ];
  return `${inline(purpose)} (${notes.filter(Boolean).join("; ")})\n\n${codeBlock(run)}`;
}
