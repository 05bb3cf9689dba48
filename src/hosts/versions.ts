// Which versions of each host cs-scientist knows, and what to tell a person who has another.
import { run } from "./run-program.ts";

/** `tested` has the version that the tests run for each major version that works, the newest first. */
export const HOST_VERSIONS = {
  claude: { title: "Claude Code", tested: [{ version: "2.1.358", npm: "@anthropic-ai/claude-code" }] },
  opencode: {
    title: "opencode",
    tested: [
      { version: "2.2.5", npm: "@opencode/cli" },
      { version: "1.19.5", npm: "opencode-ai" },
    ],
  },
} as const;

export type HostName = keyof typeof HOST_VERSIONS;

export interface HostVersion {
  major: number;
  /** `older` and `newer` are within a major version that works. `unknown` is outside, and `broken` gave no version. */
  standing: "tested" | "older" | "newer" | "unknown" | "broken";
  message: string;
  fix: string;
}

export function isUsable({ standing }: HostVersion): boolean {
  return standing !== "unknown" && standing !== "broken";
}

export function howToGet(name: HostName): string {
  const { title, tested } = HOST_VERSIONS[name];
  return `${title} (npm install -g ${tested[0].npm})`;
}

export async function askVersion(name: HostName, program: string): Promise<HostVersion> {
  const { stdout, failure } = await run(program, ["--version"]);
  const version = versionIn(stdout);
  if (version && !failure) return judgeVersion(name, version);
  const message = `\`${program} --version\` failed: ${failure ?? "it printed no version"}`;
  return { major: 0, standing: "broken", message, fix: `Install ${howToGet(name)} again.` };
}

function judgeVersion(name: HostName, version: string): HostVersion {
  const { title, tested } = HOST_VERSIONS[name];
  const major = Number.parseInt(version, 10);
  const known = tested.find((one) => one.version.startsWith(`${major}.`));
  const { npm, version: nearest } = known ?? tested[0];
  const older = isOlder(version, nearest);
  const fix = older
    ? `Update ${title}: npm install -g ${npm}`
    : `Update cs-scientist, or go back with: npm install -g ${npm}@${nearest}`;
  if (!known) {
    const majors = tested.map((one) => Number.parseInt(one.version, 10)).toReversed();
    const message = `${title} is ${version}, and cs-scientist works only with ${title} ${majors.join(" and ")}.`;
    return { major, standing: "unknown", message, fix };
  }
  if (version === nearest)
    return { major, standing: "tested", message: `${title} is ${version}, a tested version.`, fix: "" };
  const standing = older ? "older" : "newer";
  const message = `${title} is ${version}, ${standing} than the ${nearest} that cs-scientist was tested with.`;
  return { major, standing, message, fix: older ? fix : `Nothing while sessions work. If they do not: ${fix}` };
}

export function versionIn(text: string): string | undefined {
  return text.match(/\d+\.\d+\.\d+/)?.[0];
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}
