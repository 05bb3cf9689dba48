import type { Definition } from "../mode/define.ts";
import type { Panel } from "../mode/panel.ts";

export const modes: Record<
  string,
  () => Promise<{ definition: Definition; templates: Record<string, () => object>; panel?: () => Promise<Panel> }>
>;
