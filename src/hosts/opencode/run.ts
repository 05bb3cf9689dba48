// What is particular to `opencode run`. A run that is attached to a server cannot be told from the terminal UI.
import { parseTrigger } from "../conversation/triggers/parse.ts";

/** `opencode run` puts quotes around each argument that has a space. Those around the whole text are not the person's. */
export function asOneArgument(text: string, argv = process.argv): string {
  return (argv.includes("run") && argv.find((word) => text === `"${word.replaceAll('"', '\\"')}"`)) || text;
}

/**
 * The quotes would also hide a trigger or command that more text follows, and send it to the model. Outside a run,
 * only the triggers with a plus are looked for.
 */
export function withoutRunQuotes(typed: string, argv = process.argv): string {
  if (!typed.startsWith('"')) return typed;
  const inner = typed.slice(1);
  const end = inner.search(/(?<!\\)"|"$/);
  if (end < 0) return typed;
  const bare = inner.slice(0, end).replaceAll('\\"', '"') + inner.slice(end + 1);
  const trigger = parseTrigger(bare);
  const counts = argv.includes("run") ? trigger || bare.startsWith("/cs-scientist") : trigger?.words.startsWith("+");
  return counts ? bare : asOneArgument(typed, argv);
}

/** How a run answers a permission prompt, or null outside one. */
export function replyOfRun(argv = process.argv): "once" | "reject" | null {
  if (!argv.includes("run")) return null;
  return ["--auto", "--yolo", "--dangerously-skip-permissions"].some((flag) => argv.includes(flag)) ? "once" : "reject";
}
