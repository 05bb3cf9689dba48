// Whether a test failed in its own body. Runners report a crashed hook as the failure of the test beside it.
import { type Paths, type TestCase, uncoloured } from "./report.ts";

type Place = TestCase["failedIn"];

const HOOK_FUNCTION = /^_?(?:(?:async|pre|post)_?)?(?:set_?up|tear_?down)|^(?:before|after|doCleanups$|<init>$)/i;
const HOOK_CALL = String.raw`(?:before|after)(?:Each|All)|onTestFinished|(?:test|it|base\w*)\.extend`;
const TEST_CALL = String.raw`[fx]?(?:it|test)(?:\.\w+)*`;
/** Comments and strings, which are passed over; the start of a hook, a test or a suite; any other round bracket. */
const TOKEN = new RegExp(
  String.raw`\/\/.*|\/\*[^]*?\*\/|\\.|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60(?:\\.|[^\x60\\])*\x60|(?<![\w.])(?:(${HOOK_CALL})(?:<[^()]*>)?|(${TEST_CALL}))\(|\)\(|[()]`,
  "g",
);
const BLOCK_TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[{};]/g;
const GOOGLE_HOOK = /\b(?:SetUp|TearDown)\w*\(/;
const FRAME = /^[ \t]*(?:at|❯) (?:.*?\(|(?:async )?[\w.<>]+ )?(?:file:\/\/)?([^()\n]+\.[cm]?[jt]sx?):(\d+):(\d+)\)?$/gm;
const RUNNER_HOOK =
  /\bat (?:async )?(?:_callCircusHook|callSuiteHook|TestHook\.run)\b|^.*(?:Hook timed out in|timeout of \d+ ms for a hook|did not finish before its parent)/m;

/** By the functions of a Python or Java stack. Generated tests add a suffix to their function's name. */
export function placeByFunctions(testName: string, functions: string[]): Place {
  const isOwn = (name: string): boolean =>
    name === "runTest" || (testName.startsWith(name) && !/^[a-z]/i.test(testName.slice(name.length)));
  if (functions.some((name) => isOwn(name.replace(/^lambda\$|\$\d+$/g, "")))) return undefined;
  return functions.some((name) => HOOK_FUNCTION.test(name)) ? "elsewhere" : "unknown";
}

/** By the frames of a PHP stack, which name only files and lines. An expectation that is checked afterwards has none. */
export function placeByPhpStack(method: string, stack: string, paths: Paths): Place {
  const frames = [...stack.matchAll(/^(.+\.php):(\d+)$/gm)].filter(([, path]) => !path?.includes("/vendor/"));
  const heads = frames.flatMap(([, path = "", line]) => blocksAt(paths.read?.(path) ?? "", Number(line)));
  const functions = heads.flatMap((head) => /\bfunction\s+(\w+)/.exec(head)?.[1] ?? []);
  return frames.length === 0 ? undefined : placeByFunctions(method, functions);
}

/** By what a program printed. One that is not GoogleTest's is a test as a whole. */
export function placeByGoogleTest(output: string, paths: Paths): Place {
  if (!output.includes("[ RUN      ]") || output.includes(" thrown in the test body")) return undefined;
  const places = [...output.matchAll(/^(.+?)(?::(\d+): Failure|\((\d+)\): error)/gm)].map(
    ([, path = "", a, b]): Place => {
      const source = paths.read?.(path) ?? "";
      const heads = blocksAt(source, Number(a ?? b)).join("\n");
      if (/\b(?:TYPED_)?TEST(?:_[FP])?\(/.test(heads)) return undefined;
      return GOOGLE_HOOK.test(heads) ? "elsewhere" : source && !GOOGLE_HOOK.test(source) ? undefined : "unknown";
    },
  );
  if (places.includes(undefined)) return undefined;
  return places.includes("elsewhere") || / thrown in (?:SetUp|TearDown|the test fixture)/.test(output)
    ? "elsewhere"
    : "unknown";
}

/** What stands before each curly bracket that is open on a line. */
function blocksAt(source: string, line: number): string[] {
  const lines = source.split("\n", line);
  const text = lines.join("\n");
  const start = text.length - (lines.at(-1)?.length ?? 0);
  const open: string[] = [];
  let from = 0;
  for (const { 0: token, index } of text.matchAll(BLOCK_TOKEN)) {
    if (token === "{") open.push(text.slice(from, index));
    else if (token === "}" && index < start) open.pop();
    if (token.length === 1) from = index + 1;
  }
  return open;
}

/** By node:test's kind of failure. */
export function placeByType(type: string | undefined, message: string, duration: number): Place {
  // The test that was running when the event loop ran dry waits for a promise of its own, or of a hook's.
  if (type === "cancelledByParent" && duration > 0 && message.startsWith("Promise resolution")) return "unknown";
  return ["hookFailed", "cancelledByParent", "testAborted", "parentAlreadyFinished"].includes(type ?? "")
    ? "elsewhere"
    : undefined;
}

/** By a JavaScript stack. After an `await` it has none of the runner's frames, so the source at each frame is read. */
export function placeByStack(failure: string, testFile: string | null, paths: Paths): Place {
  const stack = uncoloured(failure).replace(/^(.{1000}).+/gm, "$1");
  if (RUNNER_HOOK.test(stack)) return "elsewhere";
  if (stack.includes("at _callCircusTest ")) return undefined;
  for (const [, path = "", line, column] of [...stack.matchAll(FRAME)].reverse()) {
    const source = path.includes("node_modules") ? null : paths.read?.(path);
    const call = source ? enclosingCall(source, Number(line), Number(column)) : null;
    if (call) return call === "hook" ? "elsewhere" : undefined;
  }
  const hasHooks = testFile && new RegExp(String.raw`\b(?:${HOOK_CALL})\b`).test(paths.read?.(testFile) ?? "");
  return hasHooks && !/\bat runTest |Test timed out in/.test(stack) ? "unknown" : undefined;
}

/** The innermost hook or test whose call is open at a position. */
function enclosingCall(source: string, line: number, column: number): "hook" | "test" | null {
  const position = source.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0) + column - 1;
  const open: ("hook" | "test" | null)[] = [];
  for (const { 0: token, 1: hook, 2: test, index } of source.matchAll(TOKEN)) {
    if (index > position) break;
    // `)(` goes on with the same call, as in `test.each(rows)(title, body)`.
    if (token === ")") open.pop();
    else if (hook || test || token === "(") open.push(hook ? "hook" : test ? "test" : null);
  }
  return open.findLast(Boolean) ?? null;
}
