// Tells the commands in a shell line from text that is only an argument.

const HERE_DOCUMENT = /<<-?[ \t]*(["']?)(\w+)\1(.*)\n([\s\S]*?)\n\t*\2$/gm;
/** A comment, a word, or what ends a command. */
const TOKEN = /#[^\n]*|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[<>]&|[^\s|&;()])+|\|\||\|&?\s*|[&;\n]/gs;
/** The programs that run text which they are given. */
const RUNS_TEXT =
  /(?:^|[\\/"'])(?:(?:a|ba|c|da|fi|k|pw|s|tc|z)?sh|powershell|cmd|iex|invoke-expression|eval|source|trap|env|su|watch|script|flock|parallel|tmux|screen|npx|node|bun|deno|python[\d.]*|perl|ruby|php)(?:\.exe)?["']?$/i;

interface Command {
  /** With their quotes left on. */
  words: string[];
  readsPipe: boolean;
}

/**
 * The text of each command that the line may run. An argument's own spaces become `_`, so that it cannot be read as a
 * command, unless a substitution or a program such as `sh -c` runs it.
 */
export function commandTexts(line: string): string[] {
  const commands = commandsIn(line);
  const runsText = (word: string): boolean => RUNS_TEXT.test(word);
  const runsOutput = commands.some(({ words, readsPipe }) => readsPipe && words.some(runsText));
  return commands.map(({ words }) => {
    const runner = words.findIndex(runsText);
    const isRun = (word: string, at: number) => runsOutput || (runner >= 0 && runner < at) || hasSubstitution(word);
    return words.map((word, at) => (isRun(word, at) ? word : word.replace(/\s/g, "_"))).join(" ");
  });
}

function hasSubstitution(word: string): boolean {
  const expanded = word.replace(/\\.|("(?:\\.|[^"\\])*")|'[^']*'/gs, "$1").replace(/\\./gs, "");
  return /\$\(|`/.test(expanded);
}

/** A here-document becomes one quoted word. */
function commandsIn(line: string): Command[] {
  const flat = line.replace(HERE_DOCUMENT, (_, literal, _end, rest, body) => {
    const quote = literal ? "'" : '"';
    return ` ${quote}${body.replaceAll(quote, "")} ${quote} ${rest}`;
  });
  const commands: Command[] = [{ words: [], readsPipe: false }];
  for (const token of flat.replaceAll("\\\n", " ").match(TOKEN) ?? []) {
    if (/^[|&;\n]/.test(token)) commands.push({ words: [], readsPipe: token.startsWith("|") && token !== "||" });
    else if (!token.startsWith("#")) commands.at(-1)?.words.push(token);
  }
  return commands;
}
