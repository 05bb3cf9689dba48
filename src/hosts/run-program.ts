/** opencode's first start with any plugin fetches a library, and offline it gives up after more than a minute. */
export const PATIENCE_MS = 150_000;

export interface Ran {
  stdout: string;
  /** Why it failed, on one line. Null when it did not. */
  failure: string | null;
}

export async function run(
  program: string,
  args: string[],
  { input = "", env }: { input?: string; env?: Record<string, string> } = {},
): Promise<Ran> {
  const [{ execa }, { stripVTControlCharacters }] = await Promise.all([import("execa"), import("node:util")]);
  const result = await execa(program, args, { input, env, reject: false, timeout: PATIENCE_MS, killSignal: "SIGKILL" });
  const stdout = result.stdout ?? "";
  if (!result.failed) return { stdout, failure: null };
  if (result.timedOut) return { stdout, failure: `no answer in ${PATIENCE_MS / 1000} seconds` };
  const lines = stripVTControlCharacters(result.stderr ?? "")
    .trim()
    .split(/\s*\n\s*/);
  // Node prints the offending source before the error itself.
  const from = Math.max(
    0,
    lines.findIndex((line) => /^\w*Error\b/.test(line)),
  );
  const said = lines
    .slice(from)
    .filter((line) => !/^(at |Node\.js v)/.test(line))
    .slice(0, 3)
    .join(" ");
  return { stdout, failure: said.slice(0, 400) || (result.code ?? result.signal ?? `exit code ${result.exitCode}`) };
}
