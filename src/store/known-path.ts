import { join } from "node:path";

const known = new Map<string, string>();

/**
 * `join`, for the few paths that a command asks for dozens of times. Joining walks every character, and that often it
 * sets V8 optimising a loop that ends with the command.
 */
export function knownPath(...parts: string[]): string {
  const key = parts.join("\0");
  const path = known.get(key) ?? join(...parts);
  known.set(key, path);
  return path;
}
