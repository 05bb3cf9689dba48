import { posix } from "node:path";

/** A path that a model wrote, spelled as a tree has it. */
export function normalPath(path: string): string {
  return posix.normalize(path.replaceAll("\\", "/"));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Whether the path is one of these files, or lies in one of these folders. */
export function isWithin(path: string, places: readonly string[]): boolean {
  return places.some((place) => /^\.\/?$/.test(place) || `${path}/`.startsWith(place.replace(/\/?$/, "/")));
}
