import type { Depth, Flags } from "../protocol/settings.ts";
import { mustBePerson } from "../runtime/authority.ts";
import type { StartRequest } from "../runtime/index.ts";
import { chooseFolder, chooseSession } from "../runtime/sessions.ts";
import { peek } from "../store/load.ts";
import { findRoot, type Place } from "../store/project.ts";
import { readStdin } from "./stdin.ts";

export interface SessionOptions {
  session?: string;
  json?: boolean;
}

export interface SettingOptions {
  host?: string;
  model?: string;
  criticModel?: string;
  criticHost?: string;
  /** False pauses at a usage limit. */
  wait?: boolean;
  budgetUsd?: number;
  maxCalls?: number;
  yes?: boolean;
  commit?: boolean;
  allowCommand?: string[];
  depth?: Depth;
}

export interface InputOptions extends SettingOptions {
  file?: string;
  name?: string;
  base?: string;
  source?: string[];
  view?: boolean;
  worktree?: boolean;
  json?: boolean;
}

export function placeOf({ session }: SessionOptions): Place {
  return chooseSession(findRoot(process.cwd()), session);
}

/** For the commands that also take a folder with no journal. */
export function folderOf({ session }: SessionOptions): Place {
  return chooseFolder(findRoot(process.cwd()), session);
}

/** The session, for a command that none of its agents may use. */
export function placeToSteer(options: SessionOptions, command: string): Place {
  const place = placeOf(options);
  mustBePerson(peek(place), command);
  return place;
}

export function flagsOf(options: SettingOptions): Flags {
  const { depth, host, model, criticHost, criticModel, budgetUsd, maxCalls, yes, commit } = options;
  return {
    depth,
    host,
    model,
    critic_host: criticHost,
    critic_model: criticModel,
    budget_usd: budgetUsd,
    max_calls: maxCalls,
    yes,
    commit,
  };
}

export async function requestOf(mode: string, topic: string | undefined, options: InputOptions): Promise<StartRequest> {
  const input =
    options.file === "-" && topic === undefined ? { topic: await topicOnStdin() } : { topic, file: options.file };
  return {
    mode,
    ...input,
    name: options.name,
    base: options.base,
    settings: flagsOf(options),
    cwd: process.cwd(),
    allowCommands: options.allowCommand,
    sources: options.source,
    worktree: options.worktree,
  };
}

async function topicOnStdin(): Promise<Buffer> {
  const { resolveSettings } = await import("../runtime/config.ts");
  return readStdin(resolveSettings(findRoot(process.cwd()), {}).limits.topic_bytes);
}
