// A small file system that really fills up. Mounting it takes root on Linux.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seeded } from "./faults.js";

const MOST_TRIES = 2;
const MOST_FREE_BLOCKS = 14;

/** Returns why it was refused, or null. */
export function mount(folder) {
  mkdirSync(folder, { recursive: true });
  const { status, stderr, error } = spawnSync("mount", ["-t", "tmpfs", "-o", "size=8m", "tmpfs", folder]);
  return status === 0 ? null : (error?.message ?? String(stderr).split("\n")[0]);
}

export function unmount(folder) {
  execFileSync("umount", [folder]);
}

/** Runs commands with a seeded few blocks left, and frees the space afterwards. */
export function filled(folder, seed) {
  const random = seeded(seed);
  const filler = join(folder, "filler");
  return async (stage, command, { tries }) => {
    if (tries >= MOST_TRIES) return stage.run(command);
    const { bavail, bsize } = statfsSync(folder);
    writeFileSync(filler, Buffer.alloc((bavail - Math.floor(random() * MOST_FREE_BLOCKS)) * bsize, 1));
    const outcome = await stage.run(command);
    rmSync(filler);
    const met = /ENOSPC|disk is full/.test(outcome.stderr);
    return { ...outcome, hits: met ? [{ fault: "full", group: command.group, recovering: tries > 0 }] : [] };
  };
}
