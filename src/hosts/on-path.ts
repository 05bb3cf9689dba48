import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";

type System = Pick<NodeJS.Process, "platform" | "env">;

/** The command's first file on PATH that allows `access`. */
export function onPath(command: string, { platform, env }: System, access = constants.F_OK): string | null {
  const endings = platform === "win32" ? [".exe", ".cmd"] : [""];
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  const files = folders.flatMap((folder) => endings.map((ending) => resolve(folder, command + ending)));
  return files.find((file) => allows(file, access)) ?? null;
}

function allows(path: string, access: number): boolean {
  try {
    accessSync(path, access);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
