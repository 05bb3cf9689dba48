/** The entries of a table of scripts that run tests: by their name, by a command that names them, or through another. */
export function testScripts(scripts: Record<string, string>, commands: string[]): [name: string, body: string][] {
  const names = Object.keys(scripts);
  const calledBy = (text: string): string[] => {
    const calls = text.match(/\b(?:npm|pnpm|yarn|bun|g?make|MAKE|run-[sp]|npm-run-all|node --run)\b[^&|;\n]*/g) ?? [];
    const words = calls.flatMap((call) => call.split(/[\s"']+/)).map((word) => word.replace(/^npm:/, ""));
    const fits = (name: string, word: string): boolean =>
      word === name || (/^\w[\w:-]*\*+$/.test(word) && name.startsWith(word.replace(/\*+$/, "")));
    return names.filter((name) => words.some((word) => fits(name, word)));
  };
  const reached = new Set([...names.filter((name) => /^tests?(?:$|[:_-])/.test(name)), ...commands.flatMap(calledBy)]);
  for (const name of reached) {
    const hooks = [`pre${name}`, `post${name}`].filter((hook) => names.includes(hook));
    for (const next of [...hooks, ...calledBy(scripts[name] ?? "")]) reached.add(next);
  }
  return [...reached].map((name) => [name, scripts[name] ?? ""]);
}
