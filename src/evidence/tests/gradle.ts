// Gradle passes over a test task whose inputs are as they were, and so writes no report for it.
import type { Step } from "./steps.ts";

const PASSED_OVER =
  /^(?:> Task )?((?!:buildSrc:)(?::[\w.-]+)*:(?:test|test\w+UnitTest|(?:jvm|integration)Test)) (UP-TO-DATE|FROM-CACHE)$/m;
const REMEDY = "Put `cleanTest` before `test` and add `--no-build-cache`, or add `--rerun-tasks`.";

export const isGradle = ({ text }: Step): boolean => /(?:^|[\s/\\])gradlew?(?:\.bat)?\s/.test(text);

/** Says so if a test command leaves Gradle free to do that. */
export function mayPassOver(command: string, steps: Step[]): string | null {
  const gradle = steps.filter(isGradle).map(({ text }) => text);
  if (gradle.length === 0 || gradle.some((text) => /[\s:]clean|\s--rerun/.test(text))) return null;
  if (!gradle.some((text) => /[\s:](?:test|check|build)\b/.test(text))) return null;
  return `\`${command}\` gives no report for tests that Gradle finds up to date. ${REMEDY}`;
}

/** Says so if it did. */
export function passedOver(command: string, output: string): string | null {
  const [, task, how] = PASSED_OVER.exec(output) ?? [];
  return task
    ? `\`${command}\` did not run ${task} (${how}), and an earlier run's report is no evidence. ${REMEDY}`
    : null;
}
