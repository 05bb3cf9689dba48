// What the in-host and the headless reviews share.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CODE_FILE } from "../../support/dev-agent.js";
import { FAULTY } from "../../support/review-agent.js";

export const PROBE = "cs-scientist probe 'test/edges.test.mjs'";
export const TRIED = [PROBE, "npm test"];

export function writeChange({ project }) {
  mkdirSync(join(project, "src"));
  writeFileSync(join(project, CODE_FILE), FAULTY);
  writeFileSync(join(project, "package.json"), "{}\n");
}

/** Whether the reviewer has just written its files. */
export const hasWritten = ({ toolResults }) => /write/i.test(toolResults[0]?.name ?? "");

/** The probe ran, and the other command was refused with a word on what would run. */
export function assertProbed({ requests }) {
  const results = requests.flatMap(({ toolResults }) => toolResults);
  const texts = results.map(({ text }) => text).join("\n");
  assert.match(texts, /keeps the sign\n {2}new code: fails/);
  assert.match(results.find(({ input }) => input.command === "npm test").text, /To run your tests, run this/);
}
