// Runs the real Claude Code in a world.
//
//   const { code, json, stderr } = await runClaude(world, "/cs-scientist learn Why?", { args: ["--resume", id] });
//
// `json` is the result document of `claude -p`, or null. Like world.run, the promise carries the `pid`.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { HOSTS } from "./binaries.js";
import { API_KEY } from "./world.js";

export function runClaude(world, prompt, { args = [], ...options } = {}) {
  const child = world.run(HOSTS.claude.binary, ["-p", "--output-format", "json", ...args], {
    input: prompt,
    ...options,
  });
  const done = child.then((result) => ({
    ...result,
    json: result.stdout.startsWith("{") ? JSON.parse(result.stdout) : null,
  }));
  return Object.assign(done, { pid: child.pid });
}

/** Answers the terminal UI's first-run questions, so that it opens at its prompt. */
export function skipOnboarding(world) {
  const config = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
    projects: { [world.project]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(join(world.home, ".claude.json"), JSON.stringify(config));
}
