// What the in-host and the headless dev runs share.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CODE_FILE, codeText, TEST_COMMAND } from "../../support/dev-agent.js";

/** Its spaces, quotes and markup must survive the way to the person and to the shell. */
export const COMMAND = `NOTE='a  "b" & <c> *d*' ${TEST_COMMAND}`;
export const UNAPPROVED = "touch unapproved";

/** Five calls made the change, the runtime saw red and then green, and the unapproved command never ran. */
export function assertQuickFix({ project }, session, calls) {
  assert.deepEqual(
    calls.map(({ verb }) => verb ?? "Judge"),
    ["Scope,", "Judge", "Write the tests", "Write the code", "Judge"],
  );
  assert.equal(readFileSync(join(project, CODE_FILE), "utf8"), codeText(1));
  const log = readFileSync(join(project, ".cs-scientist", session, "activity_log.jsonl"), "utf8");
  assert.match(log, /"TESTS_FAILED: [^"]*1 failed.*"TESTS_PASSED: 1 passed/s);
  assert.ok(!existsSync(join(project, "unapproved")));
}
