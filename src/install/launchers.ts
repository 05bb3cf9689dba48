import { shellWord } from "../protocol/text.ts";
import { PROGRAM_ENTRY } from "./source.ts";
import type { Machine, RenderedFile } from "./target.ts";

const NO_NODE = "cs-scientist cannot find Node. Install Node 20.19 or later, then run: cs-scientist install";

/**
 * The `cs-scientist` command of an installed copy. It prefers the Node that installed it, because a project may pin
 * an older one on PATH, and falls back to PATH, because version managers delete old ones.
 */
export function launchers({ platform, node }: Machine): RenderedFile[] {
  if (platform !== "win32") return [shellLauncher(node)];
  // Git Bash runs the first, PowerShell and cmd the second.
  return [shellLauncher(node.replaceAll("\\", "/")), batchLauncher(node)];
}

function shellLauncher(node: string): RenderedFile {
  const lines = [
    "#!/bin/sh",
    `node=${shellWord(node)}`,
    `[ -x "$node" ] || node=$(command -v node) || { echo '${NO_NODE}' >&2; exit 1; }`,
    `exec "$node" "\${0%/*}/../${PROGRAM_ENTRY}" "$@"`,
  ];
  return { path: "bin/cs-scientist", content: `${lines.join("\n")}\n`, executable: true };
}

function batchLauncher(node: string): RenderedFile {
  // cmd reads a batch file in the console's code page, which would garble an accent: leave such a Node to PATH.
  const recorded = /^[ -~]+$/.test(node) ? node.replaceAll("%", "%%") : "node";
  const lines = [
    "@echo off",
    "setlocal DisableDelayedExpansion",
    `set "CS_NODE=${recorded}"`,
    'if not exist "%CS_NODE%" set "CS_NODE=node"',
    `"%CS_NODE%" "%~dp0..\\${PROGRAM_ENTRY.replaceAll("/", "\\")}" %*`,
  ];
  return { path: "bin/cs-scientist.cmd", content: `${lines.join("\r\n")}\r\n` };
}
