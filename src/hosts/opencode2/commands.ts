import { readFileSync } from "node:fs";
import { join } from "node:path";
import { orNull } from "../../protocol/or-null.ts";
import { isPromptSkill, PROMPT_SKILLS, RUNTIME_COMMANDS } from "../conversation/command-names.ts";
import { skillTemplate } from "../opencode/skills.ts";
import type { Command, Context } from "./api.ts";

/** opencode would run a !`command` among a skill's arguments, so its file has only this in their place. */
const PLACEHOLDER = skillTemplate("$ARGUMENTS");

/**
 * Each command only sends what was typed as a message, which is how `opencode run` sends it too. Of two commands of one
 * name the later stands, and opencode adds the files in commands/ after the plugins. So ours are added again when it
 * first lists them, and by the returned function whenever it has loaded plugins anew.
 */
export async function addCommands({ command, session }: Context, skillsDir: string): Promise<() => Promise<void>> {
  const commands = Object.entries(describeCommands(skillsDir)).map(
    ([name, description]): Command => ({
      name,
      description,
      execute: ({ sessionID, prompt, delivery }) =>
        session.prompt({ ...prompt, sessionID, delivery, text: `/${name} ${prompt.text}`.trim() }),
    }),
  );
  let wasListed = false;
  const add = () =>
    command.transform((list) => {
      for (const each of commands) list.add(each);
      if (wasListed) return;
      wasListed = true;
      addAgain().catch(() => {});
    });
  let latest: ReturnType<typeof add> | undefined;
  async function addAgain(): Promise<void> {
    const earlier = latest;
    latest = add();
    await latest;
    await (await earlier)?.dispose();
  }
  await add();
  return addAgain;
}

function describeCommands(folder: string): Record<string, string> {
  const skills = PROMPT_SKILLS.flatMap((name) => {
    const skill = readSkill(folder, name);
    return skill ? [[name, skill.description]] : [];
  });
  return { ...RUNTIME_COMMANDS, ...Object.fromEntries(skills) };
}

/** Null unless the installed skill has that name: a command of the person's own may have taken its place. */
export function readSkill(folder: string, name: string) {
  if (!isPromptSkill(name)) return null;
  const page = orNull(() => readFileSync(join(folder, `${name}.md`), "utf8")) ?? "";
  const [, description = "", body = ""] = /^---\ndescription: "?(.*?)"?\n---\n(.*)$/s.exec(page) ?? [];
  const filledWith = (words: string): string => body.trim().replaceAll(PLACEHOLDER, () => words);
  return body.includes(PLACEHOLDER) ? { description, filledWith } : null;
}
