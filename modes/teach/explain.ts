import { type Agent, type Ask, type Choose, keepJson, plural, z } from "cs-scientist/mode";
import { Explanation, earlyMentions, explanationProblems } from "./course/index.ts";
import { unitText } from "./lesson.ts";
import {
  conceptsShown,
  FOCUS_BYTES,
  pagesShown,
  queryFor,
  studentShown,
  talkShown,
  unitsShown,
} from "./prompt-parts.ts";
import { lastReply, replyTo } from "./reply.ts";
import {
  courseOf,
  isQuick,
  lessonOf,
  listed,
  quotesProof,
  type State,
  type TeachContext,
  TUTOR,
  textsOf,
} from "./state.ts";
import { stop, wordOf } from "./words.ts";

export const nextUnit: Choose<State, "explain" | "show" | "done"> = {
  route(ctx) {
    const { unit, units, explanations } = ctx.state;
    if (unit >= ctx.json(units).length) return "done";
    return unit < listed(ctx, explanations).length ? "show" : "explain";
  },
};

export const explain: Agent<State, { explanations: Explanation[] }> = {
  title: (ctx) => `Preparing unit ${ctx.state.unit + 1}`,
  quiet: true,
  role: TUTOR,
  prompt: "prompts/explain.md",
  thread: ({ state }) => `explain/${state.unit}`,
  data(ctx) {
    const indexes = batch(ctx);
    const ids = ctx.json(ctx.state.units).flatMap((unit, at) => (indexes.includes(at) ? unit.concepts : []));
    return {
      numbers: indexes.map((index) => index + 1).join(", "),
      student: studentShown(ctx),
      concepts: conceptsShown(ctx, { quotes: true }),
      units: unitsShown(ctx),
      talk: talkShown(ctx),
      pages: pagesShown(ctx, queryFor(ctx, ids), FOCUS_BYTES * Math.min(2, indexes.length)),
    };
  },
  result: z.object({ explanations: z.array(Explanation) }),
  check({ explanations }, ctx) {
    const { length } = batch(ctx);
    if (explanations.length !== length)
      return [`Expected ${plural(length, "explanation")}, found ${explanations.length}.`];
    const [course, texts] = [courseOf(ctx), textsOf(ctx)];
    const said = `${ctx.session.topic}\n${talkShown(ctx)}`;
    return explanations.flatMap((explanation, at) =>
      [
        ...explanationProblems(explanation, ctx.state.unit + at, course, texts),
        ...earlyMentions(explanation, ctx.state.unit + at, course, said),
      ].map((problem) => `explanations[${at}]: ${problem}`),
    );
  },
  after: ({ explanations }, ctx) => [
    { state: { explanations: keepJson("explanations", [...listed(ctx, ctx.state.explanations), ...explanations]) } },
    quotesProof("explanations"),
  ],
};

export const unit = inUnit((ctx) => ({
  objective: ctx.state.unit === 0 && ctx.json(ctx.state.plan).objective,
  text: unitShown(ctx),
}));
export const unitReply = replyTo(unitShown);
export const unitAgain = inUnit((ctx) => ({ reply: lastReply(ctx) }));

function inUnit(data: (ctx: TeachContext) => object): Ask<State, "onward" | "reply" | "stop"> {
  return {
    id: "UNIT",
    private: true,
    takesQuestions: true,
    prompt: "templates/unit.md",
    data: (ctx) => ({ ...data(ctx), last: ctx.state.unit + 1 === ctx.json(ctx.state.units).length }),
    after(answer, { state: { unit } }) {
      const word = wordOf(answer);
      if (word === "stop") return stop(`in unit ${unit + 1}`);
      if (!word) return [{ state: { said: keepJson("said", answer) } }, "reply"];
      return [word === "skip" && { append: { skippedUnits: unit } }, { state: { unit: unit + 1 } }, "onward"];
    },
  };
}

function unitShown(ctx: TeachContext): string {
  return unitText(lessonOf(ctx), ctx.state.unit, ctx.render);
}

/** At `quick` all units are written at once, so that `next` needs no wait; otherwise each can follow the talk. */
function batch(ctx: TeachContext): number[] {
  const { unit } = ctx.state;
  return isQuick(ctx) ? [...ctx.json(ctx.state.units).keys()].slice(unit) : [unit];
}
