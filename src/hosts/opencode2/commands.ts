// Each command only sends a message, which person.ts takes like a typed one.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PROMPT_SKILLS, RUNTIME_COMMANDS } from "../conversation/command-names.ts";
import { skillTemplate } from "../opencode/skills.ts";
import type { Command, Context } from "./api.ts";
import { SKILL } from "./marks.ts";

export function runtimeCommands({ session }: Context): Command[] {
  return Object.entries(RUNTIME_COMMANDS).map(([name, description]) => ({
    name,
    description,
    execute: ({ sessionID, prompt }) => session.prompt({ sessionID, text: `/${name} ${prompt.text}`.trim() }),
  }));
}

/** opencode would run a !`command` among a skill's arguments, so its file has no place for them. They go in here. */
export function skillCommands({ session }: Context, folder: string): Command[] {
  const placeholder = skillTemplate("$ARGUMENTS");
  return PROMPT_SKILLS.flatMap((name): Command[] => {
    const path = join(folder, `${name}.md`);
    const [, description = "", body = ""] =
      (existsSync(path) && /^---\ndescription: "?(.*?)"?\n---\n(.*)$/s.exec(readFileSync(path, "utf8"))) || [];
    // A command of the person's own may have the name of a skill.
    if (!body.includes(placeholder)) return [];
    const execute: Command["execute"] = ({ sessionID, prompt, delivery }) => {
      const text = body.trim().replaceAll(placeholder, () => prompt.text);
      return session.prompt({ ...prompt, sessionID, delivery, text, metadata: { [SKILL]: name } });
    };
    return [{ name, description, execute }];
  });
}
