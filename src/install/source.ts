import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { refused } from "../protocol/fault.ts";
import { packageRoot } from "../protocol/package-root.ts";
import { type Capability, ROLES } from "../protocol/roles.ts";
import { jsonDocument } from "../protocol/text.ts";
import { type Page, parsePage } from "./frontmatter.ts";
import type { RenderedFile } from "./target.ts";

/** The host-neutral content of the package, from which every host's files are rendered. */
export interface Source {
  version: string;
  description: string;
  agents: (Page & { name: string; capabilities: readonly Capability[] })[];
  skills: (Page & { name: string })[];
  /** The saved Claude Code workflows, with paths as in the package. */
  workflows: RenderedFile[];
  /** A copy of the program that needs nothing but Node, with paths as in the package. */
  program: RenderedFile[];
}

/** The script that starts the copied command line. */
export const PROGRAM_ENTRY = "dist/start.cjs";

const WORKFLOWS = ["plan-gate", "design-gate"];

export function isHostsCopy(root: string = packageRoot()): boolean {
  return existsSync(join(root, PROGRAM_ENTRY));
}

export function readSource(root: string = packageRoot()): Source {
  if (isHostsCopy(root)) {
    throw refused(
      `This is the host's own copy of cs-scientist (${root}), which cannot install. ` +
        "Run `cs-scientist install` in a terminal outside the host, or `node bin/install.js` in a clone.",
    );
  }
  const read = (path: string): Buffer => {
    if (existsSync(join(root, path))) return readFileSync(join(root, path));
    throw refused(`${join(root, path)} is missing. Install the package again, or run \`npm run build\` in a clone.`);
  };
  const page = (path: string): Page => parsePage(read(path).toString(), join(root, path));
  const { name, version, description } = JSON.parse(read("package.json").toString());
  const examples = filesBelow(root, "modes").filter((path) => path.split("/")[2] === "example");
  // Programs go last, so that during an upgrade none of them names a part that has yet to arrive.
  const programs = ["perform", "opencode", "opencode2", "cli", "hook"].map((name) => `dist/${name}.cjs`);
  const parts = filesBelow(root, "dist").filter((path) => !programs.includes(path));
  const copied = ["LICENSE", ...examples, ...parts, ...programs];
  return {
    version,
    description,
    agents: Object.entries(ROLES).map(([name, capabilities]) => ({ name, capabilities, ...page(`agents/${name}.md`) })),
    skills: filesBelow(root, "skills")
      .filter((path) => /^skills\/[^/]+\/SKILL\.md$/.test(path))
      .map((path) => ({ name: path.slice("skills/".length, -"/SKILL.md".length), ...page(path) })),
    workflows: WORKFLOWS.map((name) => `workflows/${name}.js`).map((path) => ({ path, content: read(path) })),
    program: [
      { path: "package.json", content: jsonDocument({ name, version, description, private: true }) },
      ...copied.map((path) => ({ path, content: read(path) })),
      { path: PROGRAM_ENTRY, content: read("bin/cs-scientist.js") },
    ],
  };
}

function filesBelow(root: string, folder: string): string[] {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .map((name) => `${folder}/${name.replaceAll("\\", "/")}`)
    .filter((path) => statSync(join(root, path)).isFile())
    .sort();
}
