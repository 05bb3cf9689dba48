import { jsonAt, kept } from "../../engine/memory.ts";
import { judge, type Steps } from "../../engine/mode.ts";
import {
  closeObjections,
  failedBefore,
  objectionCriteria,
  objectionsOf,
  recordObjections,
} from "../../engine/objections.ts";
import { fenced, plural } from "../../protocol/text.ts";
import { criteriaList, objections, readVerdict, type Verdict } from "../../protocol/verdict.ts";
import { diffOf, type Freeze, freezeOf, freezeTests, frozenBreaches, refusal } from "./bench.ts";
import { scopeText } from "./documents.ts";
import { type DevScene, type Memory, present, scopeOf } from "./memory.ts";
import { failedTry } from "./record.ts";
import { type Found, watched } from "./watch.ts";

/** Its problems say what must be undone if the critic refuses. */
interface Amendment extends Freeze, Found {
  diff: string;
}

const GATE = "CRITIQUE_LIBRE";
const KEY = "amend";
const REFUSED = "amendment refused";

const CRITERIA = [
  "The earlier test was wrong: it contradicted the scope, or no correct code could pass it. Being hard to pass is not being wrong.",
  "The amended test checks its requirement at least as strictly, and nothing else is weakened, skipped or deselected.",
];

/** The critic judges the edit itself, and only the files as it saw them are frozen anew. */
export const amendSteps: Steps<Memory> = {
  amend: watched({
    title: "Looking at a change to a frozen test",
    quiet: true,
    commands: (scene) => present(scopeOf(scene).formatter),
    formats: true,
    async observe(scene, bench, tree): Promise<Amendment> {
      const found = await frozenBreaches(scene, bench, tree);
      const earlier = freezeOf(scene);
      return {
        ...(await refusal(scene, bench, found)),
        ...(await freezeTests(scene, bench, tree, earlier.testFiles)),
        diff: await diffOf(bench, earlier.tree, tree, (path) => found.some((breach) => breach.path === path)),
      };
    },
    accept(turn, { problems, diff }) {
      const refused = objectionsOf(turn, failedBefore(turn, KEY, diff));
      if (refused.length > 0)
        return failedTry(
          turn,
          { runs: [], problems: ["A critic has refused this very edit.", ...refused, ...problems] },
          REFUSED,
        );
      if (problems.length > 0) return "edited";
      return failedTry(turn, { runs: [], problems: ["No frozen test has changed. Make the edit, then ask to amend."] });
    },
    routes: { edited: "amend.review", again: "iterate", stuck: "stuck" },
  }),
  // It decides no gate: after a refusal the work goes on, against the earlier freeze.
  "amend.review": judge<Memory, Verdict>({
    title: "A critic is reviewing a change to a frozen test",
    role: "cs-scientist-critic",
    payload: (scene) => ({
      GATE,
      CRITERIA: criteriaList(criteria(scene)),
      ARTIFACT: scene.world.render("dev/amendment", {
        scope: scopeText(scene),
        reason: fenced(scene.read(kept(scene, "plea"))),
        diff: fenced(editOf(scene)),
      }),
    }),
    read: (reply, scene) => readVerdict(reply, GATE, criteria(scene).length),
    accept(turn, reply, action) {
      const { verdict } = reply;
      const facts = turn.result("amend");
      turn.emit({ type: "gate_judged", gate: GATE, verdict, action: action.id, artifacts: [facts] });
      turn.log("gate_return", `The critic judged an amendment at ${action.id}.`, verdict, action.role);
      if (verdict === "PASS") {
        closeObjections(turn, KEY);
        turn.remember("frozen", facts);
        turn.append("amendments", kept(turn, "plea"));
        turn.emit({
          type: "caveat_changed",
          key: "amended",
          text: `${plural(turn.memory.amendments.length, "test amendment")} never seen red`,
        });
        return "allowed";
      }
      recordObjections(turn, KEY, action, editOf(turn), reply);
      const reasons = objections(reply);
      const problems = ["A critic refused the amendment.", ...reasons, ...jsonAt<Amendment>(turn, facts).problems];
      const route = failedTry(turn, { runs: [], problems }, REFUSED);
      return verdict === "HUMAN_REQUIRED" ? "stuck" : route;
    },
    routes: { allowed: "judge", again: "iterate", stuck: "stuck" },
  }),
};

function editOf(scene: DevScene): string {
  return jsonAt<Amendment>(scene, scene.result("amend")).diff;
}

function criteria(scene: DevScene): string[] {
  return [...CRITERIA, ...objectionCriteria(scene, KEY, editOf(scene))];
}
