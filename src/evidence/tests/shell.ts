export interface Step {
  text: string;
  /** What follows it: `&&`, `||`, `;`, a line end, or nothing. */
  joint: string;
}

/** A command's steps. Their texts and joints together are the command again. */
export function splitCommand(command: string): Step[] {
  const steps: Step[] = [];
  let from = 0;
  for (const { 1: joint, index } of command.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|(&&|\|\||[;\n])/gs)) {
    if (!joint) continue;
    steps.push({ text: command.slice(from, index), joint });
    from = index + joint.length;
  }
  return [...steps, { text: command.slice(from), joint: "" }];
}
