import { modes } from "#modes";
import { isFinished, type State } from "../../engine/state.ts";
import { type Scene, Turn } from "../../engine/turn.ts";
import { loadMode } from "../../loader/load.ts";
import type { Commit } from "../../protocol/events.ts";

/** What only this session's mode has. A panel that fails costs the page nothing else. */
export async function panelOf(scene: Scene, commits: Commit[]): Promise<{ panel: string; panelProblem?: string }> {
  const { state, world } = scene;
  try {
    // None of the code of a user's mode runs here, even if it has a built-in's name.
    const own = !state.modeCopy && Object.hasOwn(modes, state.mode) && (await (await modes[state.mode]?.())?.panel?.());
    const context = own && new Turn(state, scene.at, world, await loadMode(state.mode)).context;
    if (!own || !context) return { panel: world.render("viewer/steps", { steps: stepRows(state, commits) }) };
    return { panel: world.render("viewer/modes/style", {}) + context.render("panel.html", own(context, commits)) };
  } catch (error) {
    return { panel: "", panelProblem: (error as Error).message };
  }
}

/** The steps that the mode declares, without those that the runtime adds. */
function stepRows(state: State, commits: Commit[]): object[] {
  const steps = state.graph?.steps ?? {};
  const declared = (name: string): string => steps[name]?.partOf ?? name;
  const entered = commits
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.type === "step_entered" ? event.step : []));
  const names = Object.keys(steps);
  return names
    .filter((name) => declared(name) === name)
    .map((name) => {
      const targets = names.flatMap((part) => (declared(part) === name ? Object.values(steps[part]?.next ?? {}) : []));
      return {
        name,
        kind: steps[name]?.kind,
        current: !isFinished(state) && declared(state.step) === name,
        entered: entered.filter((step) => step === name).length,
        next: [...new Set(targets.map(declared))].filter((target) => target !== name).join(", "),
      };
    });
}
