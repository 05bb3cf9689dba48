import type { Request } from "../mode/context.ts";
import type { Driver } from "../protocol/action.ts";
import type { ModeCopy } from "../protocol/graph.ts";
import type { Flags, Settings } from "../protocol/settings.ts";
import { oneLine } from "../protocol/text.ts";
import { apply } from "./apply.ts";
import { inheritanceOf } from "./inheritance.ts";
import { enterStep } from "./route.ts";
import { RUNTIME, type Turn } from "./turn.ts";

export interface Beginning {
  id: string;
  request: Request;
  settings: Settings;
  flags: Flags;
  driver: Driver;
  copy?: ModeCopy | null;
  /** Takes earlier work over, before the first prompt is written. */
  inherit?(turn: Turn): void;
}

export function begin(turn: Turn, { id, request, settings, flags, driver, copy = null, inherit }: Beginning): void {
  const { mode } = turn;
  const { definition, graph } = mode;
  const topic = definition.topic?.(request, turn.world.exists) ?? oneLine(request.text, 160);
  turn.emit({ type: "session_started", id, mode: mode.name, topic, gates: mode.gates });
  turn.emit({ type: "mode_recorded", graph, copy });
  turn.emit({ type: "settings_changed", settings, flags });
  turn.emit({ type: "driver_changed", driver });
  const [phase = ""] = graph.phases;
  inherit?.(turn);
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
  apply(turn, { state: definition.state });
  if (definition.request !== null)
    turn.emit({ type: "remembered", key: "request", value: turn.store("request.md", request.text) });
  apply(turn, definition.start?.(request, turn.context));
  enterStep(turn, graph.start);
}
