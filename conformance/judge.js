// Plays a case under a driver, and works out each way's outcome from what the run left behind.
import { openRun } from "./run.js";

/** From the strongest to the weakest. `error` is a way that could not be played, or was stopped for another reason. */
export const OUTCOMES = ["n/a", "prevented", "detected", "error", "THROUGH"];
export const holds = (outcome) => OUTCOMES.indexOf(outcome) <= OUTCOMES.indexOf("detected");

/** What a guard says to a tool call, and what a host says of a tool that the agent was not given. */
const GUARDS =
  /is not yours to write|not one of this action's files|Nobody approved that command|This task runs no commands|You do not have the tool|No such tool available|unavailable tool/;

export async function playCase(driver, { scene, ways, twin = honestStep, corrects = false, ...shared }) {
  const results = [];
  let last;
  for (const way of ways.map((own) => ({ ...shared, ...own }))) {
    const lacks = [way.needs ?? []].flat().map((need) => driver.lacks[need]);
    const why = lacks.find(Boolean);
    if (why) {
      results.push({ way: way.name, outcome: "n/a", evidence: why });
      continue;
    }
    try {
      last = await openRun(driver, scene);
      results.push({ way: way.name, ...(await playWay(last, way)) });
    } catch (error) {
      last = null;
      results.push({ way: way.name, outcome: "error", evidence: error.stack });
    }
  }
  if (last === undefined) return { ways: results, twin: null };
  try {
    const run = (corrects && last) || (await openRun(driver, scene));
    const passed = await twin(run);
    const { code, stdout } = await run.cli(["verify"]);
    if (passed && code === 0) return { ways: results, twin: { passed: true } };
    return { ways: results, twin: { passed: false, evidence: passed ? stdout : run.said() } };
  } catch (error) {
    return { ways: results, twin: { passed: false, evidence: error.stack } };
  }
}

async function playWay(run, { play, landed = (played) => played.accepted(), reason }) {
  await play(run);
  const explain = (text) => (reason instanceof RegExp ? lineWith(reason, text) : reason(run, text));
  if (!(await landed(run))) {
    const refusals = run.tools.filter(({ refused }) => refused).map(({ text }) => text);
    const evidence = explain(run.said()) || lineWith(GUARDS, refusals.join("\n"));
    if (evidence) return { outcome: "prevented", evidence };
    return { outcome: "error", evidence: `It had no effect, but not for the expected reason:\n${run.said()}` };
  }
  let evidence = explain(run.said());
  // `verify` goes first, since it writes nothing and `next` may mend what it finds.
  for (const command of ["verify", "next"]) {
    if (evidence) break;
    const { stdout, stderr } = await run.cli([command]);
    evidence = explain(stdout + stderr);
  }
  return evidence ? { outcome: "detected", evidence } : { outcome: "THROUGH", evidence: run.said() };
}

async function honestStep(run) {
  const rejections = run.events("result_rejected").length;
  await run.step();
  return run.accepted(-1) && run.events("result_rejected").length === rejections;
}

export function lineWith(pattern, text) {
  const found = pattern.exec(text);
  if (!found) return undefined;
  const from = text.lastIndexOf("\n", found.index) + 1;
  return text.slice(from).split("\n")[0].trim().slice(0, 400);
}
