import { readFileSync, unwatchFile, watchFile } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import type { CallAgent } from "../headless/agent.ts";
import { runHost } from "../headless/process.ts";
import { opencodeCaller } from "../opencode/headless.ts";
import { argumentsFor, environmentFor, type Launch } from "../opencode/headless-command.ts";
import { PLUGIN } from "./headless-plugin.ts";

export function opencode2Caller(binary: string): CallAgent {
  return opencodeCaller(binary, launch);
}

const launch: Launch = async (binary, call, file, { signal, onLine }) => {
  // The shared service would outlive the run, and keep the environment that it first had.
  const args = [...argumentsFor(call), "--standalone"];
  // A minus takes a plugin out: the installed one is for conversations.
  const plugins = ["-cs-scientist", pathToFileURL(dirname(file("index.js", PLUGIN))).href];
  const events = file("events.jsonl", "");
  const env = { ...environmentFor(call, file, plugins), CS_SCIENTIST_EVENTS: events };

  let passedOn = 0;
  const passOn = () => {
    const lines = readFileSync(events, "utf8").split("\n").slice(passedOn, -1);
    passedOn += lines.length;
    for (const line of lines) onLine(line);
  };
  watchFile(events, { interval: 100 }, passOn);
  try {
    return await runHost(binary, args, {
      cwd: call.place.root,
      env,
      input: call.handoff,
      signal,
      onLine(line) {
        // What the plugin has reported came first.
        passOn();
        onLine(line);
      },
    });
  } finally {
    unwatchFile(events);
    passOn();
  }
};
