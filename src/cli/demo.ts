import { lstatSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { layOutProject, player } from "../hosts/replay/player.ts";
import { readRecording } from "../hosts/replay/recording.ts";
import { findMode, MENU_MODES } from "../loader/catalog.ts";
import type { Driver } from "../protocol/action.ts";
import { badInput } from "../protocol/fault.ts";
import { packageRoot } from "../protocol/package-root.ts";
import { start } from "../runtime/index.ts";
import { sessionIds } from "../store/project.ts";
import { driveSession } from "./drive.ts";
import { notify } from "./output.ts";

export async function demoCommand(
  name: string | undefined,
  options: { dir?: string; json?: boolean },
): Promise<number> {
  const mode = findMode(name ?? MENU_MODES[0] ?? "");
  if (!mode?.menu) throw badInput(`There is no recording of a mode "${name}". Use one of: ${MENU_MODES.join(", ")}`);
  const recording = readRecording(packageRoot(), mode.name);
  const root = stage(options.dir);
  if (recording.project && readdirSync(root).length > 0) {
    throw badInput(`${options.dir} is not empty, and this demo writes a project there. Give --dir a new folder.`);
  }
  const written = Object.values(recording.takes).flatMap(({ files = {} }) => Object.keys(files));
  const taken = written.find((path) => lstatSync(join(root, path), { throwIfNoEntry: false }));
  if (taken) throw badInput(`${options.dir} holds ${taken}, which this demo would replace. Give --dir a new folder.`);
  await layOutProject(recording, root);
  const { commands = [], settings, sources } = recording;
  notify([
    `This is a replay of a recorded ${mode.name} session: no model is called, and every check really runs.`,
    recording.provenance,
    `Folder: ${root}`,
    ...commands.map((command) => `It runs there: ${command}`),
  ]);
  const driver: Driver = { kind: "replay", token: `replay-${process.pid}`, scope: "replay", pid: process.pid };
  const topic = readFileSync(join(recording.folder, recording.topic));
  const request = { mode: mode.name, topic, name: recording.name, settings, sources, allowCommands: commands };
  const place = await start(root, request, driver);
  const { callAgent, askPerson } = player(recording);
  // What the person was asked and said is half of what there is to see.
  const showAndAnswer: typeof askPerson = async (question) => {
    const answer = await askPerson(question);
    notify(["", question.text.trimEnd(), "", `Recorded answer: ${answer?.trim()}`, ""]);
    return answer;
  };
  return driveSession({ place, driver, callAgent, askPerson: showAndAnswer, json: options.json });
}

function stage(dir: string | undefined): string {
  if (dir === undefined) return realpathSync(mkdtempSync(join(tmpdir(), "cs-scientist-demo-")));
  mkdirSync(resolve(dir), { recursive: true });
  const root = realpathSync(dir);
  if (sessionIds(root).length > 0) throw badInput(`${dir} holds a session already. Give --dir a new folder.`);
  return root;
}
