// The recorded demos on the manual cycle: real sessions, whose results a real model wrote.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/run.js";
import { layOutProject, player } from "../src/hosts/replay/player.ts";
import { readRecording } from "../src/hosts/replay/recording.ts";
import { MANUAL } from "../src/protocol/action.ts";
import * as runtime from "../src/runtime/index.ts";
import { readCheckpoint, writeCheckpoint } from "../src/store/checkpoint.ts";
import { signature } from "../src/store/files.ts";
import { sessionStateFile } from "../src/store/user-state.ts";
import { logPath } from "../src/store/views.ts";
import { BIN, newProject, open } from "../test/support/project.js";

export const NO_CAP = { max_calls: 1_000_000 };

export function cli({ root, env }, ...args) {
  return { argv: [process.execPath, BIN, ...args], env, cwd: root };
}

export async function openDemo(mode) {
  const recording = readRecording(root, mode);
  const project = newProject();
  await layOutProject(recording, project.root);
  const { name, sources, commands: allowCommands } = recording;
  const topic = readFileSync(join(recording.folder, recording.topic));
  const settings = { ...recording.settings, ...NO_CAP };
  const session = await open({ project, mode, topic, name, sources, allowCommands, settings });
  const { callAgent, askPerson } = player(recording);
  const { place } = session;
  return {
    ...session,
    /** Answers any questions, does the next agent's work, and gives the `submit` that hands it in. Null at the end. */
    async work() {
      for (let due = await session.due(); due; due = await session.due()) {
        const action = session.state().actions.find(({ id }) => id === due.id);
        if (action.kind === "human_gate") {
          await runtime.answer(place, action.id, MANUAL, await askPerson({ action }));
          continue;
        }
        const { instance, reply } = await callAgent({ place, action });
        const submit = { ...cli(session, "submit", action.id, "--instance", instance), input: reply };
        return { action, submit, accept: () => runtime.submit(place, action.id, MANUAL, { instance, reply }) };
      }
      return null;
    },
  };
}

/** Returns a function that puts the session back as it is now, so that each timed `submit` is a real acceptance. */
export function keep(place, label) {
  const folders = [place.root, sessionStateFile(place, "")];
  const copies = folders.map((_, at) => `${place.root}.${label}.${at}`);
  const checkpoint = readCheckpoint(place);
  for (const [at, folder] of folders.entries()) cpSync(folder, copies[at], { recursive: true });
  return () => {
    for (const [at, folder] of folders.entries()) {
      rmSync(folder, { recursive: true });
      cpSync(copies[at], folder, { recursive: true });
    }
    // A checkpoint knows its files by inode, so the copy's would be passed over.
    writeCheckpoint(place, { ...checkpoint, log: signature(join(place.root, logPath(place))) });
    // Left to the timed command, this would be part of its own sync.
    execFileSync("sync", ["-f", place.root]);
  };
}
