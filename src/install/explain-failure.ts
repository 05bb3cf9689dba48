import { errorCode, refused } from "../protocol/fault.ts";
import type { Target } from "./target.ts";

/** Turns what the file system threw into a Fault with the next step. Any other error passes through. */
export function explainFailure(error: unknown, target: Target): unknown {
  const { path, syscall, message } = error as NodeJS.ErrnoException;
  if (!syscall) return error;
  const again = "then run the command again";
  switch (errorCode(error)) {
    case "EACCES":
    case "EPERM":
    case "EROFS":
      return refused(
        `${path} is read-only or belongs to another user. Make it writable, or set ${target.configVariable} ` +
          `to another folder for both ${target.title} and this command, ${again}.`,
      );
    case "ENOTDIR":
    case "EEXIST":
      return refused(`A file stands where a folder is needed on the way to ${path}. Move it away, ${again}.`);
    case "ENOSPC":
    case "EDQUOT":
      return refused(`The disk that holds the config folder of ${target.title} is full. Free some space, ${again}.`);
    default:
      return refused(`The files of ${target.title} could not be changed (${message}). Remove the cause, ${again}.`);
  }
}
