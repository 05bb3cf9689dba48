import type { Workbench } from "../../mode/context.ts";
import { blobDir } from "../project/copies.ts";
import { changesBetween, type TextEdit, withTexts } from "../project/diff.ts";
import { governs, isManifest, isTestMaterial, steersTests } from "../project/file-kinds.ts";
import type { Tree } from "../project/snapshot.ts";
import { type Breach, breachesAmong } from "./breaches.ts";
import type { Freeze } from "./freeze.ts";
import { compareSettings, isSpare, WHOLE_FILE } from "./settings.ts";

// Options that choose among tests. In a project that had none, they take nothing away.
const SELECTS =
  /\b(?:include|exclude|ignore|ignore[-_]glob|spec|f?grep|invert|roots?|rootDir|dir|projects|shard|only|test(?:Match|Regex|NamePattern|PathPatterns?|paths)|\w+IgnorePatterns|test-(?:name|skip)-pattern|norecursedirs|python_(?:files|classes|functions)|collect_ignore\w*|deselect|default-(?:members|filter)|workspaces?|filter)\b|(?:^|[\s"'])(?:-[kmtg]|--lf)\b/;
// Options and hooks that can report a result with no test behind it.
const FORGES =
  /\b(?:passWithNoTests|dangerouslyIgnoreUnhandledErrors|testResultsProcessor|testRunner|dry-?[rR]un|collect-only|script[-_]shell|node[-_]options|ignore[-_]scripts|if[-_]present|pytest_(?:collection\w*|ignore_collect|runtest\w*|pyfunc_call|sessionfinish|report_teststatus|cmdline_main)|(?:os\._|sys\.|pytest\.|process\.)exit)\b|--co\b|\.runner\b|\.(?:autotests|test|doctest|harness) false|\|\|\s*(?:true|:|exit 0|echo)|;\s*(?:true|exit 0)|^scripts\.\S+ (?:true|:|exit 0|echo[^&;|]*)?$/;
const NPM_PLACEHOLDER = /no test specified/;

export interface RunnerUse {
  /** The commands that run the tests. */
  commands?: string[];
  /** The files that the agreed plan lists. */
  planned?: string[];
  /** Scripts that the commands or the settings start. */
  launchers?: string[];
}

/** For a time when tests may be edited: the changes since the freeze that weaken the runner. */
export function runnerBreaches(bench: Workbench, earlier: Freeze, tree: Tree, use: RunnerUse): Promise<Breach[]> {
  return weakenedRunner(earlier.tree, tree, blobDir(bench), use);
}

/**
 * Writing tests may need a fixture, a path or a first test script. It never needs fewer tests to run, and it changes what
 * an approved command starts only in a file that the plan lists.
 */
export async function weakenedRunner(
  before: Tree,
  after: Tree,
  blobDir: string,
  use: RunnerUse = {},
): Promise<Breach[]> {
  const { commands = [], planned = [], launchers = [] } = use;
  const tests = Object.keys(before).filter((path) => isTestMaterial(path) || path.endsWith(".rs"));
  const matters = (path: string): boolean =>
    steersTests(path)
      ? Object.hasOwn(before, path) || governs(path, tests)
      : launchers.includes(path) && !planned.includes(path);
  const edits = changesBetween(before, after).filter(({ path }) => matters(path));
  return breachesAmong(await withTexts(blobDir, edits), async (edit) => {
    const reasons = await weakenings(edit, tests.length > 0, commands, planned.includes(edit.path));
    if (reasons.length === 0) return null;
    return `${edit.path} now changes what the approved command runs, or lets tests fail unseen: ${reasons.join(", ")}.\nUndo that, and write the tests for the runner as the project has set it up.`;
  });
}

async function weakenings(
  edit: TextEdit,
  hadTests: boolean,
  commands: string[],
  isPlanned: boolean,
): Promise<string[]> {
  const { path, hash, old, now } = edit;
  if (!steersTests(path)) return ["the command starts it, and the plan does not list it"];
  if (!hash && !isManifest(path)) return ["it was deleted"];
  if (old === undefined || now === undefined) return ["it changed, and is ignored or unreadable"];
  const { before, after, names } = await compareSettings(edit, commands);
  if (!after) return ["it cannot be parsed"];
  const pattern = new RegExp(hadTests ? `${FORGES.source}|${SELECTS.source}` : FORGES.source, "g");
  return names.flatMap((name) => {
    const [was, is] = [before.get(name), after.get(name)];
    if (name === WHOLE_FILE || name === "test") {
      const known = clauses(was ?? "", pattern, path);
      return [...clauses(is ?? "", pattern, path)].filter(([clause]) => !known.has(clause)).map(([, word]) => word);
    }
    if (/^(?:scripts|targets|variables)\.|^directives$/.test(name)) {
      const isFirst = !hadTests && (was === undefined || NPM_PLACEHOLDER.test(was));
      if (!isFirst && !isPlanned) return isSpare(name, before, commands) ? [] : [name];
      if (was !== undefined && !NPM_PLACEHOLDER.test(was)) return gainsOnlyWords(was, is ?? "", pattern) ? [] : [name];
      const hooked = name.replace(/^scripts\.(?:pre|post)/, "scripts.");
      return (!isFirst && before.has(hooked) && hooked !== name) || FORGES.test(`${name} ${is ?? "gone"}`)
        ? [name]
        : [];
    }
    const marks = (value: string | undefined): string[] =>
      value === undefined ? [] : [...clauses(`${name} ${value}`, pattern, path).keys()];
    return marks(is).some((clause) => !marks(was).includes(clause)) ? [name] : [];
  });
}

/** A script may gain a reporter or a file. Each of its commands keeps its program and its words, and none is added. */
function gainsOnlyWords(was: string, is: string, suspect: RegExp): boolean {
  const commandsOf = (script: string): string[][] =>
    script.split(/&&|\|\||[;|&\n]/).map((each) => each.trim().split(/\s+/));
  const [before, after] = [commandsOf(was), commandsOf(is)];
  return (
    before.length === after.length &&
    before.every((had, at) => {
      const has = after[at] ?? [];
      const gained = has.filter((word) => !had.includes(word)).join(" ");
      return has[0] === had[0] && had.every((word) => has.includes(word)) && gained.search(suspect) < 0;
    })
  );
}

/** Each suspect word, keyed by the word and its value, so that a longer list under an old option shows too. */
function clauses(text: string, pattern: RegExp, path: string): Map<string, string> {
  const code = text.replace(/^\s*(?:#|\/\/).*/gm, "");
  const found = new Map<string, string>();
  for (const match of code.matchAll(pattern)) {
    const word = match[0].replace(/^[\s"']/, "");
    // In a fixture, `root` or `filter` is an ordinary name.
    if (path.endsWith(".py") && !FORGES.test(word) && !word.startsWith("collect_ignore")) continue;
    const rest = code.slice(match.index + match[0].length);
    const [value = ""] = rest.match(/^["']?\s*[:=]?\s*(?:\[[^\]]*\]|.*(?:\n[ \t]+- .*)*?(?=, |,?$))/m) ?? [];
    found.set(word + value.replace(/[\s"',]/g, ""), word);
  }
  return found;
}
