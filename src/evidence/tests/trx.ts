// What `dotnet test --logger trx` writes, whatever the framework.
import {
  codeName,
  INCOMPLETE,
  outsideTests,
  type Report,
  SEPARATOR,
  type TestCase,
  testCase,
  withFailure,
} from "./report.ts";
import { decode, parseXml } from "./xml.ts";

type Child = "TestRun" | "Results" | "UnitTestResult" | "TestDefinitions" | "UnitTest" | "TestMethod" | "Output";
type Element = { [child in Child | "ErrorInfo" | "Message" | "StackTrace"]?: Element[] } & {
  [text in "@id" | "@testId" | "@testName" | "@outcome" | "@className" | "@name" | "#text"]?: string;
};

const SKIPPED = ["NotExecuted", "Inconclusive", "Pending"];
/** The frames of xUnit's hooks, and the words of NUnit and MSTest for theirs. */
const HOOK =
  /\.(?:\.c?ctor|Dispose(?:Async)?|InitializeAsync|\w*(?:Set[uU]p|TearDown))\(|^(?:OneTime)?(?:SetUp|TearDown) ?:|\b(?:Initiali[sz]ation|\w*Cleanup) method\b|\bfixture (?:type|data)\b/m;

export function readTrx(xml: string): Report {
  const run = parseXml<Element>(xml, ["StdOut", "StdErr"])?.TestRun?.[0];
  if (!run) return { tests: [], errors: [INCOMPLETE] };
  const methods = new Map(run.TestDefinitions?.[0]?.UnitTest?.map((test) => [test["@id"], test.TestMethod?.[0]]));
  const report: Report = { tests: [], errors: [] };
  for (const result of run.Results?.[0]?.UnitTestResult ?? []) {
    const defined = methods.get(result["@testId"]);
    const [group = ""] = decode(defined?.["@className"]).split(",", 1);
    const within = (name: string): string => (name.startsWith(`${group}.`) ? name.slice(group.length + 1) : name);
    const title = within(decode(result["@testName"]));
    const method = within(decode(defined?.["@name"])).replace(/ ?\(.*/s, "");
    const outcome = result["@outcome"] ?? "";
    const status = outcome === "Passed" ? "passed" : SKIPPED.includes(outcome) ? "skipped" : "failed";
    const error = result.Output?.[0]?.ErrorInfo?.[0];
    const detail = [error?.Message, error?.StackTrace].map((part) => decode(part?.[0]?.["#text"])).join("\n   ");
    // xUnit reports a failed clean-up as a test of no class.
    if (!group && status === "failed") report.errors.push(outsideTests(title, detail));
    else {
      const test = { ...testCase(null, group + SEPARATOR + title, status), aliases: [codeName(group, method)] };
      report.tests.push(withFailure({ ...test, detail }, detail, placeOf(group, method, detail)));
    }
  }
  return report;
}

function placeOf(group: string, method: string, detail: string): TestCase["failedIn"] {
  const owner = group.replaceAll("+", ".");
  if (detail.includes(`${owner}.${method}(`) || detail.includes(`<${method}>`)) return undefined;
  if (HOOK.test(detail)) return "elsewhere";
  // A test may be inherited.
  return detail.includes(`.${method}(`) ? undefined : "unknown";
}
