import { type Agent, fenced, keepJson, oneLine } from "cs-scientist/mode";
import { citationOf, quoteProblems } from "./course/index.ts";
import { referenceText, unitText } from "./lesson/unit.ts";
import { FOCUS_BYTES, pagesShown, queryFor, studentShown } from "./prompt-parts.ts";
import { Replied } from "./results.ts";
import { courseOf, listed, type State, type TeachContext, TUTOR, textsOf } from "./state.ts";

const MOST_RECALLED = 4;
const LONGEST_RECALLED = 800;

/** Answers whatever the student said. `before` gives what they were reading. */
export function replyTo(before: (ctx: TeachContext) => string): Agent<State, Replied> {
  return {
    title: "Thinking about what you said",
    quiet: true,
    role: TUTOR,
    prompt: "prompts/reply.md",
    thread: (ctx) => `reply/${listed(ctx, ctx.state.talk).length}`,
    data(ctx) {
      const said = ctx.json(ctx.state.said);
      const ids = ctx.json(ctx.state.units)[ctx.state.unit]?.concepts;
      // Two searches, or the unit's many words would drown a question about something else.
      const queries = [said, queryFor(ctx, ids)];
      return {
        student: studentShown(ctx),
        before: fenced(before(ctx)),
        talk: talkShown(ctx),
        said: fenced(said),
        pages: pagesShown(ctx, queries, FOCUS_BYTES),
      };
    },
    result: Replied,
    check({ quotes, beyond_sources, kind }, ctx) {
      if (kind === "question" && quotes.length === 0 && !beyond_sources)
        return ["The answer to a question needs a quote from the sources, or else `beyond_sources`."];
      const texts = textsOf(ctx);
      return quotes.flatMap((cited, at) => quoteProblems(`quotes[${at}]`, cited, texts));
    },
    after({ reply, quotes, beyond_sources, kind }, ctx) {
      const [said, texts] = [ctx.json(ctx.state.said), textsOf(ctx)];
      const cited = quotes.flatMap((each) => {
        const citation = citationOf(each, texts);
        return citation ? { quote: oneLine(each.quote), reference: referenceText(citation) } : [];
      });
      const tutor = ctx.render("templates/replied.md", { reply, cited, beyond: beyond_sources }).trim();
      return [
        // A wish, such as for other examples, holds for the rest of the lesson.
        kind === "remark" && { userSaid: { title: "A remark of the student's", text: said } },
        { state: { talk: keepJson("talk", [...listed(ctx, ctx.state.talk), { student: said, tutor }]) } },
      ];
    },
  };
}

export function lastReply(ctx: TeachContext): string {
  return listed(ctx, ctx.state.talk).at(-1)?.tutor ?? "";
}

export function talkShown(ctx: TeachContext): string {
  const shown = (text: string): string => JSON.stringify(oneLine(text, LONGEST_RECALLED));
  return listed(ctx, ctx.state.talk)
    .slice(-MOST_RECALLED)
    .map(({ student, tutor }) => `- student: ${shown(student)}\n- tutor: ${shown(tutor)}`)
    .join("\n");
}

export function unitShown(ctx: TeachContext): string {
  const taught = { ...courseOf(ctx), explanations: listed(ctx, ctx.state.explanations), sources: textsOf(ctx) };
  return unitText(taught, ctx.state.unit, ctx.render);
}
