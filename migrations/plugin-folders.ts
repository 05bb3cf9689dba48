// What cs-scientist-plugin's session folders call their modes and phases.

export const PLUGIN_MODES = ["research", "dev", "teach"];

/** A gate that every state file of this runtime lists, and none of the plugin's. */
export const OWN_GATE = /"GATE_1_LEARN"/;

/** The phase under the name that this runtime has for it. */
export function phaseOf(mode: string, written: string): string {
  const phase = written.toUpperCase();
  if (["", "INIT", "SCOPE"].includes(phase)) return mode === "teach" ? "INTAKE" : "SCOPE";
  return phase === "ITERATE_TEACH" ? "ITERATE" : phase;
}
