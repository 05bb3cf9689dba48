import type { Driver } from "../protocol/action.ts";
import type { ModeCopy } from "../protocol/graph.ts";
import type { Flags, Settings } from "../protocol/settings.ts";
import { inheritanceOf } from "./inheritance.ts";
import type { Mode, Opening } from "./mode.ts";
import { enterStep } from "./route.ts";
import type { Turn } from "./turn.ts";
import { RUNTIME } from "./turn.ts";

export interface Beginning {
  id: string;
  opening: Opening<unknown>;
  settings: Settings;
  flags: Flags;
  driver: Driver;
  copy?: ModeCopy | null;
  /** Takes earlier work over, before the first prompt is written. */
  inherit?(turn: Turn, mode: Mode): void;
}

export function begin(
  turn: Turn,
  mode: Mode,
  { id, opening, settings, flags, driver, copy = null, inherit }: Beginning,
): void {
  turn.emit({ type: "session_started", id, mode: mode.name, topic: opening.topic, gates: mode.gates });
  if (mode.graph) turn.emit({ type: "mode_recorded", graph: mode.graph, copy });
  turn.emit({ type: "settings_changed", settings, flags });
  turn.emit({ type: "driver_changed", driver });
  const [phase = ""] = Object.keys(mode.phases);
  inherit?.(turn, mode);
  const folder = inheritanceOf(turn.state)?.folder;
  const summary = `Started a ${mode.name} session.`;
  turn.emit({
    type: "logged",
    entry: {
      ts: turn.at,
      agent: RUNTIME,
      phase,
      action_type: "session_init",
      summary,
      result: folder ? `continues ${folder}, which is unchecked` : null,
      iteration: 0,
    },
  });
  opening.begin(turn);
  enterStep(turn, mode, mode.start);
}
