import type { Scene } from "../../engine/turn.ts";
import type { Commit } from "../../protocol/events.ts";
import { MODES, type ModeName } from "../../protocol/settings.ts";

/** Gives the data for the mode's template. Each takes the scene of its own mode. */
type Panel = (scene: never, commits: Commit[]) => object;

const LOADERS: Partial<Record<ModeName, () => Promise<Panel>>> = {
  //
  //
  //
  //
  //
  //
};

/** The HTML of what only this session's mode has. */
export async function modePanel(scene: Scene, commits: Commit[]): Promise<string> {
  const { render } = scene.world;
  const mode = MODES.find((name) => name === scene.state.mode);
  const panel = mode && (await LOADERS[mode]?.());
  if (!panel) return "";
  return render("viewer/modes/style", {}) + render(`viewer/modes/${mode}`, panel(scene as never, commits));
}
