import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { runCommand } from "../../src/evidence/command.ts";
import { judgeGreen } from "../../src/evidence/tests/green.ts";
import { judgeRed } from "../../src/evidence/tests/red.ts";
import { runTests } from "../../src/evidence/tests/run.ts";

/** A throwaway project, under a path with a space, an accent and a quote unless `prefix` says otherwise. */
export function bench(t, files = {}, prefix = "l'été ") {
  const base = realpathSync(mkdtempSync(join(tmpdir(), prefix)));
  t.after(() => rmSync(base, { recursive: true, force: true }));
  const root = join(base, "project");
  const dir = join(base, "action");
  mkdirSync(root);
  const write = (more) => {
    for (const [path, text] of Object.entries(more)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  };
  write(files);
  const limits = { timeoutMs: 120_000, maxBytes: 16 * 2 ** 20 };
  const run = (command, options) =>
    runCommand(command, { cwd: root, outputFile: join(dir, "output.txt"), ...limits, ...options });
  const tests = (command, options) =>
    runTests(
      { root, dir, run: (line, { env }) => run(line, { ...options, env: { ...env, ...options?.env } }) },
      command,
    );
  return { root, write, run, tests };
}

export const red = (run, names, alreadyPassing = []) => judgeRed(run, { names, alreadyPassing });
export const green = (run, expected) =>
  judgeGreen(run, { ids: [], names: [], before: null, removed: [], narrower: false, ...expected });
export const said = ({ problems }) => problems.join("\n");
export const outcomes = (run) => run.tests.map((test) => `${test.status} ${test.id}`).sort();
