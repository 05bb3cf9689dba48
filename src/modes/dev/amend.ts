import { jsonAt, kept } from "../../engine/memory.ts";
import { judge, observe, type Steps } from "../../engine/mode.ts";
import { fenced, plural } from "../../protocol/text.ts";
import { criteriaList, objections, readVerdict, type Verdict } from "../../protocol/verdict.ts";
import { breachProblems, diffOf, type Freeze, formatted, freezeOf, freezeTests, frozenBreaches } from "./bench.ts";
import { scopeText } from "./documents.ts";
import { type Memory, present, scopeOf } from "./memory.ts";
import { failedTry } from "./record.ts";

interface Amendment extends Freeze {
  diff: string;
  /** What must be undone if the critic refuses. */
  problems: string[];
}

const GATE = "CRITIQUE_LIBRE";

const CRITERIA = [
  "The earlier test was wrong: it contradicted the scope, or no correct code could pass it. Being hard to pass is not being wrong.",
  "The amended test checks its requirement at least as strictly, and nothing else is weakened, skipped or deselected.",
];

/** The critic judges the edit itself, and only the files as it saw them are frozen anew. */
export const amendSteps: Steps<Memory> = {
  amend: observe<Memory, Amendment>({
    commands: (scene) => present(scopeOf(scene).formatter),
    async observe(scene, bench) {
      const tree = await formatted(scene, bench);
      const found = await frozenBreaches(scene, bench, tree);
      const earlier = freezeOf(scene);
      return {
        ...(await freezeTests(scene, bench, tree, earlier.testFiles)),
        diff: await diffOf(bench, earlier.tree, tree, (path) => found.some((breach) => breach.path === path)),
        problems: await breachProblems(scene, bench, found),
      };
    },
    accept(turn, { problems }) {
      if (problems.length > 0) return "edited";
      return failedTry(turn, { runs: [], problems: ["No frozen test has changed. Make the edit, then ask to amend."] });
    },
    routes: { edited: "amend.review", again: "iterate", stuck: "stuck" },
  }),
  // It decides no gate: after a refusal the work goes on, against the earlier freeze.
  "amend.review": judge<Memory, Verdict>({
    role: "cs-scientist-critic",
    payload: (scene) => ({
      GATE,
      CRITERIA: criteriaList(CRITERIA),
      ARTIFACT: scene.world.render("dev/amendment", {
        scope: scopeText(scene),
        reason: fenced(scene.read(kept(scene, "plea"))),
        diff: fenced(jsonAt<Amendment>(scene, scene.result("amend")).diff),
      }),
    }),
    read: (reply) => readVerdict(reply, GATE, CRITERIA.length),
    accept(turn, reply, action) {
      const { verdict } = reply;
      const facts = turn.result("amend");
      turn.emit({ type: "gate_judged", gate: GATE, verdict, action: action.id, artifacts: [facts] });
      turn.log("gate_return", `The critic judged an amendment at ${action.id}.`, verdict, action.role);
      if (verdict === "PASS") {
        turn.remember("frozen", facts);
        turn.append("amendments", kept(turn, "plea"));
        turn.emit({
          type: "caveat_changed",
          key: "amended",
          text: `${plural(turn.memory.amendments.length, "test amendment")} never seen red`,
        });
        return "allowed";
      }
      const reasons = objections(reply);
      const problems = ["A critic refused the amendment.", ...reasons, ...jsonAt<Amendment>(turn, facts).problems];
      const route = failedTry(turn, { runs: [], problems }, "amendment refused");
      return verdict === "HUMAN_REQUIRED" ? "stuck" : route;
    },
    routes: { allowed: "judge", again: "iterate", stuck: "stuck" },
  }),
};
