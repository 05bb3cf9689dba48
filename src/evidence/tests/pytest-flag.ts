// pytest cannot print a report. It is asked for one by a flag, since a variable would reach the tests and what they start.
import { join } from "node:path";
import { quoted } from "../shell.ts";
import { splitCommand } from "./shell.ts";

/** The key, among a command's variables, of the folder for the reports. The command never sees it. */
export const PYTEST_REPORTS = "CS_SCIENTIST_PYTEST_REPORTS";

const LAUNCHER = String.raw`(?:\w+=(?:"[^"]*"|'[^']*'|[^\s"'])*|env|time|timeout \w+|(?:uv|poetry|pipenv|pdm|pixi) run(?: --[\w=-]+)*)`;
const MODULE = String.raw`\S*(?:python|pypy|py|coverage)[\d.]*(?:\.exe)?(?: +[\w.,:=/-]+)*? +-m +`;
const PYTEST = new RegExp(String.raw`^[\s(]*(?:${LAUNCHER} +)*(?:${MODULE}|\S*[/\\])?py\.?test(?=[\s)]|$)`);

export function reportFlag(folder: string, number: number): string {
  return `--junitxml=${quoted(join(folder, `pytest-${number}.xml`))}`;
}

/** Whether the command starts pytest itself, and not through a script. */
export function startsPytest(command: string): boolean {
  return splitCommand(command).some(({ text }) => PYTEST.test(text));
}

/** Each pytest gets a file of its own. A `--junitxml` that the command has already comes later, and wins. */
export function withReportFlags(command: string, folder: string): string {
  return splitCommand(command)
    .map(({ text, joint }, at) => text.replace(PYTEST, (start) => `${start} ${reportFlag(folder, at)}`) + joint)
    .join("");
}
