// What `rspec --format json` prints. RSpec has no JUnit report without a further gem.
import {
  INCOMPLETE,
  outsideTests,
  type Paths,
  type Report,
  SEPARATOR,
  type TestCase,
  testCase,
  withFailure,
} from "./report.ts";

interface Example {
  /** Its file and position. `file_path` is that of a shared example's definition. */
  id: string;
  description: string;
  full_description: string;
  status: string;
  file_path: string;
  line_number: number;
  exception?: { class: string; message: string; backtrace: string[] | null };
}

export function readRspec(json: string, paths: Paths): Report {
  try {
    // A coverage tool may print after it on the same line.
    const {
      examples,
      messages = [],
      summary,
    } = JSON.parse(json.slice(0, json.indexOf("}", json.lastIndexOf('"summary_line":')) + 1));
    const outside = (messages as string[]).flatMap((message) => {
      const where = /error occurred (?:while loading|in an?) (.*)\.$/m.exec(message)?.[1];
      return where ? outsideTests(where, message) : [];
    });
    const untold = summary.errors_outside_of_examples_count > 0 && outside.length === 0;
    return {
      tests: (examples as Example[]).map((example) => caseOf(example, examples, paths)),
      errors: untold ? [outsideTests("The suite", messages.join("\n"))] : outside,
    };
  } catch {
    return { tests: [], errors: [INCOMPLETE] };
  }
}

function caseOf(example: Example, all: Example[], paths: Paths): TestCase {
  const { description, full_description: whole, status, exception } = example;
  const groups = whole.endsWith(description) ? whole.slice(0, whole.length - description.length).trim() : whole.trim();
  // An example with no title gets its line, or the values that it matched, for one.
  const title = description.replace(/^(example at \S+):\d+$/, "$1").replace(/:0x[\da-f]+/g, "");
  const file = paths.relative(example.id.replace(/\[[\d:]+\]$/, ""));
  const test = testCase(
    file,
    groups + SEPARATOR + title,
    status === "passed" || status === "failed" ? status : "skipped",
  );
  if (!exception || status !== "failed") return test;
  const own = (exception.backtrace ?? []).filter((frame) => !frame.includes("/gems/"));
  const detail = [`${exception.class}: ${exception.message.trim()}`, ...own].join("\n");
  return withFailure({ ...test, detail }, exception.message, placeOf(example, all));
}

function placeOf({ exception, file_path: file, line_number: first }: Example, all: Example[]): TestCase["failedIn"] {
  const frames = exception?.backtrace ?? [];
  // RSpec enters a body or a hook by instance_exec. Several failures are raised together, from neither.
  const entry = frames.findIndex((frame) => /rspec\/core\/(?:example|hooks)\.rb.*instance_exec/.test(frame));
  if (entry >= 0 && !exception?.class.includes("::Multiple")) {
    const caller = frames.slice(entry).find((frame) => !frame.includes("instance_exec"));
    return caller?.includes("rspec/core/hooks.rb") ? "elsewhere" : undefined;
  }
  const later = all.flatMap((other) =>
    other.file_path === file && other.line_number > first ? other.line_number : [],
  );
  const cited = [exception?.message, ...frames]
    .join("\n")
    .split(`${file.replace(/^\.\//, "")}:`)
    .slice(1);
  const lines = cited.map((rest) => Number.parseInt(rest, 10));
  return lines.some((line) => line >= first && line < Math.min(...later)) ? undefined : "unknown";
}
