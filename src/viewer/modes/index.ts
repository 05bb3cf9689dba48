import type { Scene } from "../../engine/turn.ts";
import type { Commit } from "../../protocol/events.ts";
import { MODES, type ModeName } from "../../protocol/settings.ts";

/** Gives the data for the mode's template. Each takes the scene of its own mode. */
type Panel = (scene: never, commits: Commit[]) => object;

const LOADERS: Record<ModeName, () => Promise<Panel>> = {
  learn: async () => (await import("./learn.ts")).learnPanel,
  dev: async () => (await import("./dev.ts")).devPanel,
  research: async () => (await import("./research.ts")).researchPanel,
  teach: async () => (await import("./teach.ts")).teachPanel,
};

/** The HTML of what only this session's mode has. */
export async function modePanel(scene: Scene, commits: Commit[]): Promise<string> {
  const mode = MODES.find((name) => name === scene.state.mode);
  if (!mode) return "";
  const panel = await LOADERS[mode]();
  const { render } = scene.world;
  return render("viewer/modes/style", {}) + render(`viewer/modes/${mode}`, panel(scene as never, commits));
}
