import { existsSync } from "node:fs";
import { join } from "node:path";
import { refused } from "../../protocol/fault.ts";

const REDIRECTS = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)$/;

interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
}

/** For commands that only read. Null where there is no git, no repository, or git says no. */
export async function git(cwd: string, args: string[], input = ""): Promise<Buffer | null> {
  return (await runGit(cwd, args, { input })).output;
}

/** The output as text, less its last line end. If git says no, this throws with git's own words. */
export async function mustGit(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  const { output, complaint } = await runGit(cwd, args, options);
  if (!output) throw refused(`git ${args[0]} failed: ${complaint}`);
  return output.toString().replace(/\n$/, "");
}

export async function runGit(
  cwd: string,
  args: string[],
  { input = "", env }: GitOptions = {},
): Promise<{ output: Buffer | null; complaint: string }> {
  const { execa } = await import("execa");
  // Inside a git hook these variables point at some other repository.
  const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTS.test(name));
  // A file monitor is a program named by the repository's settings, which nobody approved.
  const { failed, stdout, stderr } = await execa(
    "git",
    ["--no-optional-locks", "-c", "core.fsmonitor=false", ...args],
    {
      cwd,
      input,
      env: { ...Object.fromEntries(inherited), ...env },
      extendEnv: false,
      encoding: "buffer",
      stripFinalNewline: false,
      maxBuffer: 2 ** 30,
      reject: false,
    },
  );
  const output = failed ? null : Buffer.from(stdout.buffer, stdout.byteOffset, stdout.byteLength);
  return {
    output,
    complaint: Buffer.from(stderr ?? "")
      .toString()
      .trim(),
  };
}

export async function gitList(cwd: string, args: string[]): Promise<string[] | null> {
  return (await git(cwd, args))?.toString().split("\0").filter(Boolean) ?? null;
}

/** Each file of a commit, by default the last, with git's id for its content. Staged content does not count: git may collect it. */
export async function committedFiles(root: string, commit?: string | null): Promise<Record<string, string>> {
  const entries = (await gitList(root, ["ls-tree", "-r", "-z", "--end-of-options", commit ?? "HEAD"])) ?? [];
  return Object.fromEntries(
    entries.map((entry) => [entry.slice(entry.indexOf("\t") + 1), entry.split(/\s/, 3)[2] ?? ""]),
  );
}

/** As `committedFiles`, with what each submodule above one of `paths` has committed. */
export async function committedWithin(
  root: string,
  paths: string[],
  commit?: string | null,
): Promise<Record<string, string>> {
  const files = await committedFiles(root, commit);
  const folders = paths.flatMap((path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)));
  for (const folder of new Set(folders)) {
    if (!Object.hasOwn(files, folder) || !existsSync(join(root, folder, ".git"))) continue;
    const inner = await committedFiles(join(root, folder), commit && files[folder]);
    for (const [path, id] of Object.entries(inner)) files[`${folder}/${path}`] = id;
  }
  return files;
}

/** Null where this folder has nothing committed. */
export async function headCommit(root: string): Promise<string | null> {
  const isTracked = await git(root, ["cat-file", "-e", "HEAD:./"]);
  return isTracked && ((await git(root, ["rev-parse", "HEAD"]))?.toString().trim() ?? null);
}

/** Null outside a repository. */
export async function branchOf(root: string): Promise<string | null> {
  const name = (await git(root, ["branch", "--show-current"]))?.toString().trim();
  return name === "" ? "a detached HEAD" : (name ?? null);
}

export async function readObjects(root: string, ids: string[]): Promise<Map<string, Buffer>> {
  const objects = new Map<string, Buffer>();
  const output = await git(root, ["cat-file", "--batch"], `${ids.join("\n")}\n`);
  for (let at = 0; output && at < output.length; ) {
    const end = output.indexOf("\n", at);
    const [id = "", type, size] = output.toString("latin1", at, end).split(" ");
    at = end + 1;
    if (size === undefined) continue;
    if (type === "blob") objects.set(id, output.subarray(at, at + Number(size)));
    at += Number(size) + 1;
  }
  return objects;
}
