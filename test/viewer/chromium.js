import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);

/** The reason to skip a browser test. In CI there is none, so that a missing browser fails. */
export const skip = !executablePath && !process.env.CI && "chromium is not on PATH";

export function launch() {
  if (!executablePath) throw new Error("chromium is not on PATH. Install it and try again.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
