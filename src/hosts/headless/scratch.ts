import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Writes a file that lasts for one call, and gives its path. */
export type ScratchFile = (name: string, text: string) => string;

/** Long texts reach a host in files, as command lines and environments have limits. */
export async function withScratch<T>(use: (file: ScratchFile) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "cs-scientist-"));
  try {
    return await use((name, text) => {
      writeFileSync(join(folder, name), text);
      return join(folder, name);
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
