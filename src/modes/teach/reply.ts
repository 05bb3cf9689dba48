import { type WorkerStep, worker } from "../../engine/mode.ts";
import { userSaid } from "../../engine/user-words.ts";
import { fenced, oneLine } from "../../protocol/text.ts";
import { citationOf, quoteProblems } from "./course/index.ts";
import { FOCUS_BYTES, pagesShown, queryFor, studentShown } from "./documents.ts";
import { referenceText, unitText } from "./lesson/index.ts";
import { courseOf, keepJson, listed, type Memory, ROLE, stored, type TeachScene, textsOf } from "./memory.ts";
import { Replied } from "./results.ts";

const MOST_RECALLED = 4;
const LONGEST_RECALLED = 800;

/** Answers whatever the student said. `before` gives what they were reading. */
export function replyStep(phase: string, before: (scene: TeachScene) => string, onward: string): WorkerStep<Memory> {
  return worker<Memory, Replied>({
    title: "Thinking about what you said",
    quiet: true,
    phase,
    role: ROLE,
    template: "teach/reply",
    thread: (scene) => `reply/${listed(scene, "talk").length}`,
    data(scene) {
      const said = stored(scene, "said");
      const ids = stored(scene, "units")[scene.memory.unit]?.concepts;
      // Two searches, or the unit's many words would drown a question about something else.
      const queries = [said, queryFor(scene, ids)];
      return {
        student: studentShown(scene),
        before: fenced(before(scene)),
        talk: talkShown(scene),
        said: fenced(said),
        pages: pagesShown(scene, queries, FOCUS_BYTES),
      };
    },
    result: Replied,
    check(scene, { quotes, beyond_sources, kind }) {
      if (kind === "question" && quotes.length === 0 && !beyond_sources)
        return ["The answer to a question needs a quote from the sources, or else `beyond_sources`."];
      const texts = textsOf(scene);
      return quotes.flatMap((cited, at) => quoteProblems(`quotes[${at}]`, cited, texts));
    },
    accept(turn, { reply, quotes, beyond_sources, kind }) {
      // A wish, such as for other examples, holds for the rest of the lesson.
      if (kind === "remark") userSaid(turn, "A remark of the student's", stored(turn, "said"));
      const texts = textsOf(turn);
      const cited = quotes.flatMap((each) => {
        const citation = citationOf(each, texts);
        return citation ? { quote: oneLine(each.quote), reference: referenceText(citation) } : [];
      });
      const tutor = turn.world.render("teach/replied", { reply, cited, beyond: beyond_sources }).trim();
      keepJson(turn, "talk", [...listed(turn, "talk"), { student: stored(turn, "said"), tutor }]);
      return "replied";
    },
    routes: { replied: onward },
  });
}

export function lastReply(scene: TeachScene): string {
  return listed(scene, "talk").at(-1)?.tutor ?? "";
}

export function talkShown(scene: TeachScene): string {
  const shown = (text: string): string => JSON.stringify(oneLine(text, LONGEST_RECALLED));
  return listed(scene, "talk")
    .slice(-MOST_RECALLED)
    .map(({ student, tutor }) => `- student: ${shown(student)}\n- tutor: ${shown(tutor)}`)
    .join("\n");
}

export function unitShown(scene: TeachScene): string {
  const taught = { ...courseOf(scene), explanations: listed(scene, "explanations"), sources: textsOf(scene) };
  return unitText(taught, scene.memory.unit, scene.world.render);
}
