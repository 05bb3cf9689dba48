// One session under faults, held against a clean run of the same example.
import assert from "node:assert/strict";
import { join } from "node:path";
import { clean } from "./faults.js";
import { difference, filesUnder, LITTER, recordOf } from "./record.js";
import { newStage } from "./stage.js";
import { walk } from "./user.js";

/** `course` is `{ mode, inHost }`. Gives the record to match, and each command's calls. */
export async function cleanRun(folder, course) {
  const trace = new Map();
  const stage = newStage(folder);
  const end = await walk(stage, course, clean(trace), []);
  assert.match(end.outcome, /^SUCCESS:/);
  return { course, trace, record: recordOf(stage, end, course) };
}

/** Gives the faults that struck, the drafts left in the session's folder, and what went wrong or null. */
export async function trial(stage, { course, record }, way) {
  const hits = [];
  let problem = null;
  try {
    const end = await walk(stage, course, way, hits);
    assert.ok(!stage.notes().some(({ overlap }) => overlap), "a command ran beside an earlier run of itself");
    const verified = await stage.run({ args: ["verify", "--strict"] });
    assert.equal(verified.code, 0, `verify failed: ${verified.stdout}${verified.stderr}`);
    assert.doesNotMatch(verified.stdout, /behind the journal/);
    problem = difference(record, recordOf(stage, end, course));
  } catch (error) {
    problem = error instanceof assert.AssertionError ? error.message : error.stack;
  }
  const litter = filesUnder(stage.root).filter((path) => LITTER.test(join("/", path))).length;
  return { hits, litter, problem };
}
