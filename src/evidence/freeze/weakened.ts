import { isManifest, steersTests } from "../project/runner-files.ts";
import type { Tree } from "../project/snapshot.ts";
import { type Breach, type Edit, editsBetween } from "./breaches.ts";
import { changedSettings, settingsOf, WHOLE_FILE } from "./settings.ts";
import { governs, isTestMaterial } from "./test-files.ts";

// Options that choose among tests. In a project that had none, they take nothing away.
const SELECTS =
  /\b(?:include|exclude|ignore|ignore[-_]glob|spec|f?grep|invert|roots?|rootDir|dir|projects|shard|only|test(?:Match|Regex|NamePattern|PathPatterns?|paths)|\w+IgnorePatterns|test-(?:name|skip)-pattern|norecursedirs|python_(?:files|classes|functions)|collect_ignore\w*|deselect|default-(?:members|filter)|workspaces?|filter)\b|(?:^|[\s"'])(?:-[kmtg]|--lf)\b/;
// Options and hooks that can report a result with no test behind it.
const FORGES =
  /\b(?:passWithNoTests|dangerouslyIgnoreUnhandledErrors|testResultsProcessor|testRunner|dry-?[rR]un|collect-only|script[-_]shell|node[-_]options|ignore[-_]scripts|if[-_]present|pytest_(?:collection\w*|ignore_collect|runtest\w*|pyfunc_call|sessionfinish|report_teststatus|cmdline_main)|(?:os\._|sys\.|pytest\.|process\.)exit)\b|--co\b|\.runner\b|\.(?:autotests|test|doctest|harness) false|\|\|\s*(?:true|:|exit 0|echo)|;\s*(?:true|exit 0)|^scripts\.\S+ (?:true|:|exit 0|echo[^&;|]*)?$/;
const NPM_PLACEHOLDER = /no test specified/;

/** Writing tests may need a fixture, a path or a first test script. It never needs fewer tests to run. */
export async function weakenedRunner(
  before: Tree,
  after: Tree,
  blobDir: string,
  commands: string[] = [],
): Promise<Breach[]> {
  const tests = Object.keys(before).filter((path) => isTestMaterial(path) || path.endsWith(".rs"));
  const matters = (path: string): boolean => steersTests(path) && (Object.hasOwn(before, path) || governs(path, tests));
  const found: Breach[] = [];
  for (const edit of await editsBetween(before, after, blobDir, matters)) {
    const { path, copy } = edit;
    const reasons = await weakenings(edit, tests.length > 0, commands);
    if (reasons.length === 0) continue;
    const problem = `${path} now lets fewer tests run, or lets them fail unseen: ${reasons.join(", ")}.\nUndo that, and write the tests for the runner as the project has set it up.`;
    found.push({ path, problem, copy });
  }
  return found;
}

async function weakenings({ path, kind, old, now }: Edit, hadTests: boolean, commands: string[]): Promise<string[]> {
  if (kind === "deleted" && !isManifest(path)) return ["it was deleted"];
  if (old === undefined || now === undefined) return ["it changed, and is ignored or unreadable"];
  const before = (await settingsOf(path, old, commands)) ?? new Map<string, string>();
  const after = await settingsOf(path, now, commands);
  if (!after) return ["it cannot be parsed"];
  const pattern = new RegExp(hadTests ? `${FORGES.source}|${SELECTS.source}` : FORGES.source, "g");
  return changedSettings(before, after).flatMap((name) => {
    const [was, is] = [before.get(name), after.get(name)];
    if (name === WHOLE_FILE || name === "test") {
      const known = clauses(was ?? "", pattern, path);
      return [...clauses(is ?? "", pattern, path)].filter(([clause]) => !known.has(clause)).map(([, word]) => word);
    }
    if (/^(?:scripts|targets)\./.test(name)) {
      if (was === undefined || NPM_PLACEHOLDER.test(was)) return FORGES.test(`${name} ${is ?? "gone"}`) ? [name] : [];
      // A script may gain a reporter or a file, but keeps every word that it had.
      const [had, has] = [was.split(/\s+/), is?.split(/\s+/) ?? []];
      const gained = has.filter((word) => !had.includes(word)).join(" ");
      return has[0] !== had[0] || had.some((word) => !has.includes(word)) || gained.search(pattern) >= 0 ? [name] : [];
    }
    const marks = (value: string | undefined): string[] =>
      value === undefined ? [] : [...clauses(`${name} ${value}`, pattern, path).keys()];
    return marks(is).some((clause) => !marks(was).includes(clause)) ? [name] : [];
  });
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
