import {
  badInput,
  cell,
  inline,
  list,
  nonEmptyList,
  oneLine,
  optionalText,
  pageWords,
  plural,
  prose,
  type Request,
  repeated,
  text,
  unknownIds,
  z,
} from "cs-scientist/mode";

const SHORTEST = 5;
const LONGEST = 600;
// Only the commonest, in English and Spanish. In any other language the brief alone asks for an observable action.
const UNOBSERVABLE = /^(?:to )?(?:understand|know|learn about|be (?:aware|familiar)|comprender|entender|conocer)(?= )/i;
/** In a request: a number of minutes at its end. */
const LENGTH = /,\s*(\d+)(?: ?min\p{L}*)?\.?$/iu;
const TIME = /^([01]?\d|2[0-3]):([0-5]\d)$/;

const NOTICE =
  "Code checked that the minutes add up, and that a block and an item of the check name each objective. The content and the answers are a model's, unchecked.";

const WORDS = pageWords(NOTICE, {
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
});

export const Draft = z.object({
  topic: text(),
  audience: text(),
  starts_at: optionalText().describe("HH:MM, only if the person gave a time"),
  prerequisites: list(text()),
  objectives: nonEmptyList(
    z.object({
      id: text(),
      action: text("What a learner can be seen to do, starting with the verb"),
      criterion: text("How well, so that two teachers would agree on who met it"),
    }),
  ),
  materials: list(text()),
  blocks: nonEmptyList(
    z.object({
      title: text(),
      kind: z.enum(["open", "teach", "practice", "check", "break", "close"]),
      minutes: z.int().min(1),
      objectives: list(text()),
      teacher: optionalText(),
      learners: optionalText(),
    }),
  ),
  misconceptions: nonEmptyList(z.object({ belief: text(), response: text() })),
  check: nonEmptyList(
    z.object({ objectives: nonEmptyList(text()), task: text("As the learners get it"), answer: text() }),
  ),
  ...WORDS.fields,
});
type Draft = z.infer<typeof Draft>;

export function problemsOf(draft: Draft, minutes: number): string[] {
  return [...timeProblems(draft, minutes), ...blockProblems(draft), ...objectiveProblems(draft)];
}

export function minutesOf({ args, text }: Request): number {
  const given = (args?.map((arg) => arg.text).join(" ") ?? LENGTH.exec(text.trim())?.[1] ?? "")
    .normalize("NFKC")
    .trim();
  const minutes = /^\d+$/.test(given) ? Number(given) : 0;
  if (minutes >= SHORTEST && minutes <= LONGEST) return minutes;
  const cause = given ? `"${oneLine(given, 40)}" is not a lesson's length` : "The lesson's length is missing";
  const how = args
    ? "and nothing else: cs-scientist skill begin lesson-plan 45"
    : 'last and after a comma: cs-scientist run lesson-plan "TOPIC, AUDIENCE, 45"';
  throw badInput(`${cause}. Give whole minutes, from ${SHORTEST} to ${LONGEST}, ${how}`);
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

export function pageOf(draft: Draft, minutes: number): object {
  const [, hour = 0, minute = 0] = (TIME.exec(draft.starts_at ?? "") ?? []).map(Number);
  const clockAfter = (count: number): string => {
    const time = hour * 60 + minute + lengthOf(draft.blocks.slice(0, count));
    return `${Math.floor(time / 60) % 24}:${String(time % 60).padStart(2, "0")}`;
  };
  return {
    ...WORDS.of(draft),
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
  };
}
