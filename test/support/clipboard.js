import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Puts shell scripts in `bin` under the names of clipboard programs. */
export function fakeClipboard(bin, programs) {
  mkdirSync(bin, { recursive: true });
  for (const [name, script] of Object.entries(programs)) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  return bin;
}
