import * as z from "zod/mini";
import { badInput } from "../../protocol/fault.ts";
import { repeated, unknownIds } from "../../protocol/ids.ts";
import { cell, inline, prose } from "../../protocol/markdown.ts";
import { described, list, maybe, some, words } from "../../protocol/schema.ts";
import { oneLine, plural } from "../../protocol/text.ts";
import { render } from "../../runtime/render.ts";
import { headingsField, headingsOf } from "./headings.ts";
import type { Job } from "./job.ts";
import { noticeField, noticeOf } from "./notice.ts";
import { skill } from "./skill.ts";

const SHORTEST = 5;
const LONGEST = 600;
// Only the commonest, in English and Spanish. In any other language the brief alone asks for an observable action.
const UNOBSERVABLE = /^(?:to )?(?:understand|know|learn about|be (?:aware|familiar)|comprender|entender|conocer)(?= )/i;
const TIME = /^([01]?\d|2[0-3]):([0-5]\d)$/;

const HEADINGS = {
  audience: "Audience",
  minutes: "Minutes",
  prerequisites: "Assumed",
  objectives: "Objectives",
  id: "Id",
  action: "Learners can",
  criterion: "Met when",
  materials: "Materials",
  schedule: "Schedule",
  time: "Time",
  block: "Block",
  teacher: "Teacher",
  learners: "Learners",
  misconceptions: "Misconceptions to expect",
  check: "Check",
  answers: "Answer key",
};

const Draft = z.object({
  topic: words(),
  audience: words(),
  starts_at: described(maybe(), "HH:MM, only if the person gave a time"),
  prerequisites: list(words()),
  objectives: some(
    z.object({
      id: words(),
      action: words("What a learner can be seen to do, starting with the verb"),
      criterion: words("How well, so that two teachers would agree on who met it"),
    }),
  ),
  materials: list(words()),
  blocks: some(
    z.object({
      title: words(),
      kind: z.enum(["open", "teach", "practice", "check", "break", "close"]),
      minutes: z.int().check(z.gte(1)),
      objectives: list(words()),
      teacher: maybe(),
      learners: maybe(),
    }),
  ),
  misconceptions: some(z.object({ belief: words(), response: words() })),
  check: some(z.object({ objectives: some(words()), task: words("As the learners get it"), answer: words() })),
  headings: headingsField(HEADINGS),
  notice: noticeField("lesson-plan"),
});
type Draft = z.infer<typeof Draft>;

export const lessonPlan = skill({
  file: "lesson-plan.md",
  draft: Draft,
  async brief(job) {
    const minutes = minutesOf(job);
    return { minutes, objectives: Math.min(8, Math.ceil(minutes / 20)) };
  },
  async check(job, draft) {
    const minutes = minutesOf(job);
    const problems = [...timeProblems(draft, minutes), ...blockProblems(draft), ...objectiveProblems(draft)];
    return problems.length > 0 ? { problems } : { value: { page: pageOf(draft, minutes) } };
  },
});

function minutesOf({ inputs }: Job): number {
  const given = inputs.join(" ").normalize("NFKC").trim();
  const minutes = /^\d+$/.test(given) ? Number(given) : 0;
  if (minutes >= SHORTEST && minutes <= LONGEST) return minutes;
  const cause = given ? `"${oneLine(given, 40)}" is not a lesson's length` : "The lesson's length is missing";
  throw badInput(
    `${cause}. Give whole minutes, from ${SHORTEST} to ${LONGEST}, and nothing else: cs-scientist skill begin lesson-plan 45`,
  );
}

function lengthOf(blocks: Draft["blocks"]): number {
  return blocks.reduce((sum, { minutes }) => sum + minutes, 0);
}

function timeProblems({ blocks, starts_at }: Draft, total: number): string[] {
  const problems: string[] = [];
  const sum = lengthOf(blocks);
  if (sum !== total) {
    const mend = `${sum > total ? "Cut" : "Add"} ${plural(Math.abs(sum - total), "minute")}`;
    problems.push(
      `The blocks take ${blocks.map(({ minutes }) => minutes).join(" + ")} = ${sum} minutes, and the lesson has ${total}. ${mend}.`,
    );
  }
  if (starts_at && !TIME.test(starts_at))
    problems.push(`starts_at is "${starts_at}". Give a 24-hour time such as 14:30, or leave it out.`);
  return problems;
}

function blockProblems({ blocks, objectives }: Draft): string[] {
  const problems = blocks.flatMap((block) => [
    ...unknownIds(`The block "${block.title}"`, block.objectives, objectives),
    ...(block.kind === "break" || block.teacher || block.learners
      ? []
      : [`The block "${block.title}" is empty. Say what the teacher and the learners do.`]),
  ]);
  if (!blocks.some(({ kind }) => kind === "check"))
    problems.push('The check has no time. Add a block of kind "check".');
  return problems;
}

function objectiveProblems({ objectives, blocks, check }: Draft): string[] {
  const lastCheck = blocks.findLastIndex(({ kind }) => kind === "check");
  const problems = [
    ...repeated(objectives.map(({ id }) => id)).map((id) => `Two objectives have the id ${id}. Give each its own.`),
    ...check.flatMap((item, at) => unknownIds(`Item ${at + 1} of the check`, item.objectives, objectives)),
  ];
  for (const { id, action } of objectives) {
    const taught = blocks.findIndex(
      (block) => ["teach", "practice"].includes(block.kind) && block.objectives.includes(id),
    );
    const vague = UNOBSERVABLE.exec(action)?.[0];
    if (vague) problems.push(`${id}: nobody can see a learner "${vague}". Say what they do that shows it.`);
    if (taught < 0) problems.push(`${id} is never taught. Name it in a "teach" or "practice" block, or drop it.`);
    if (lastCheck >= 0 && taught > lastCheck) problems.push(`${id} is taught after the last check. Move the check.`);
    if (!check.some((item) => item.objectives.includes(id)))
      problems.push(`${id} is never tested. Add an item for it to the check, or drop it.`);
  }
  return problems;
}

function pageOf(draft: Draft, minutes: number): string {
  const [, hour = 0, minute = 0] = (TIME.exec(draft.starts_at ?? "") ?? []).map(Number);
  const clockAfter = (count: number): string => {
    const time = hour * 60 + minute + lengthOf(draft.blocks.slice(0, count));
    return `${Math.floor(time / 60) % 24}:${String(time % 60).padStart(2, "0")}`;
  };
  return render("skills/lesson-plan/page", {
    h: headingsOf(HEADINGS, draft.headings),
    notice: noticeOf("lesson-plan", draft.notice),
    topic: inline(draft.topic),
    audience: inline(draft.audience),
    minutes,
    prerequisites: draft.prerequisites.map(inline),
    materials: draft.materials.map(inline),
    objectives: draft.objectives.map(({ id, action, criterion }) => [id, action, criterion].map(cell).join(" | ")),
    blocks: draft.blocks.map((block, at) => ({
      clock: `${clockAfter(at)}–${clockAfter(at + 1)}`,
      title: cell(block.title),
      minutes: block.minutes,
      objectives: cell(block.objectives.join(", ")),
      teacher: prose(block.teacher ?? ""),
      learners: prose(block.learners ?? ""),
    })),
    misconceptions: draft.misconceptions.map(({ belief, response }) => ({
      belief: inline(belief),
      response: inline(response),
    })),
    check: draft.check.map(({ objectives, task, answer }, at) => ({
      number: at + 1,
      objectives: inline(objectives.join(", ")),
      task: prose(task),
      answer: prose(answer),
    })),
  });
}
