import { type PlatformPath, posix, win32 } from "node:path";
import type { Source } from "./source.ts";

/** The machine that an install is rendered for. Injected, so that Windows can be tested anywhere. */
export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  home: string;
  /** The absolute path of Node. */
  node: string;
  /** The user-state folder. */
  stateDir: string;
}

export interface RenderedFile {
  /** Relative to the host's config folder, with forward slashes. */
  path: string;
  content: string | Buffer;
  executable?: boolean;
}

/** All that the installer knows about one host. */
export interface Target {
  /** Its flag, without the dashes, and the name of its program. */
  id: "claude" | "opencode";
  title: string;
  /** The variable that moves its config folder. */
  configVariable: string;
  configDir(machine: Machine): string;
  /** The folder that is ours alone and holds the manifest, relative to the config folder. */
  ownDir: string;
  /** Whether it runs saved workflows, from workflows/ in its config folder. */
  runsWorkflows: boolean;
  /** In writing order: each file comes after those it needs, and the one that switches the install on is last. */
  render(source: Source, machine: Machine): RenderedFile[];
}

export function pathsOf(platform: NodeJS.Platform): PlatformPath {
  return platform === "win32" ? win32 : posix;
}

export function filesOf(target: Target, source: Source, machine: Machine, workflows = false): RenderedFile[] {
  return [...(workflows ? source.workflows : []), ...target.render(source, machine)];
}
