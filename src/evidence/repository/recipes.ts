import { posix } from "node:path";
import { parse as parseYaml } from "yaml";
import { textsIn } from "../draft/text.ts";
import { parseMakefile } from "../project/makefile.ts";
import { isSecretName, mayBeSecretName } from "../secrets/names.ts";
import {
  defined,
  type FileFacts,
  isPlainName,
  namesAt,
  type ProjectFile,
  quoted,
  standard,
  tableAt,
} from "./reader.ts";

const TOOL =
  /^(?:\.\/\S+|(?:npm|npx|pnpm|yarn|bunx?|deno|node|make|just|cargo|go|python3?|pip3?|pipx|uvx?|poetry|pdm|pytest|tox|docker(?:-compose)?|git|bundle|rake|mvn|gradle|dotnet|composer|mix|cmake|curl|brew|apt(?:-get)?|sudo|bash|sh|cp|rm) +\S)/;
const SHELL_BLOCK = /^(?:sh|bash|zsh|shell|powershell)$/i;
const SHELL_SYNTAX = /^(?:#|(?:if|then|else|elif|fi|for|while|do|done|case|esac|echo|set)\b|[{}])|\$\{\{/;
const LOGIN = /:\/\/[^\s/:]*:[^\s/]+@|\bbearer \S/i;
const CI_STEP = /^(?:run|command|script|before_script)$/;

export function startsWithTool(text: string): boolean {
  return TOOL.test(text);
}

export function holdsCredential(command: string): boolean {
  const givesSecret = ([, name = "", joint]: string[]): boolean =>
    joint === "=" || name.startsWith("-") ? mayBeSecretName(name) : isSecretName(name);
  return LOGIN.test(command) || [...command.matchAll(/(?<![\w-])([\w-]+)([= ])(?=\S)/g)].some(givesSecret);
}

export function readMakefile({ text }: ProjectFile): FileFacts {
  const targets = parseMakefile(text).rules.flatMap((rule) => rule.targets.filter(isPlainName));
  return { commands: targets.map((name) => defined(`make ${name}`)) };
}

export function readJustfile({ text }: ProjectFile): FileFacts {
  const recipes = [...text.matchAll(/^@?([A-Za-z][\w-]*)( [^:\n]*)?:(?!=)/gm)];
  return {
    commands: recipes.map(([, name, parameters]) => ({
      ...defined(`just ${name}`),
      body: parameters?.trim() && `takes ${parameters.trim()}`,
    })),
  };
}

export function readCompose({ text }: ProjectFile): FileFacts {
  const services = namesAt(yamlOf(text), "services").map((name) => `docker compose up ${name}`);
  const ups = ["docker compose up", ...services].map((run, at) => ({
    ...(at === 0 ? standard(run) : defined(run)),
    aliases: [run.replace(" up", " up -d")],
  }));
  return { commands: [...ups, standard("docker compose down")] };
}

export function readPipeline({ text }: ProjectFile): FileFacts {
  const scripts = (node: unknown): string[] =>
    Object.entries(tableAt(node)).flatMap(([key, value]) =>
      CI_STEP.test(key) && (typeof value === "string" || Array.isArray(value)) ? textsIn(value) : scripts(value),
    );
  return { commands: scripts(yamlOf(text)).flatMap(commandLines).map(quoted) };
}

/** In a block that is not marked as shell, a line may be output or other code: it needs a prompt or a known tool. */
export function readGuide({ text }: ProjectFile): FileFacts {
  const blocks = [...text.matchAll(/^[ \t]*(```+|~~~+) *(\w*).*\n([\s\S]*?)^[ \t]*\1/gm)];
  const lines = blocks.flatMap(([, , language = "", block = ""]) => {
    const all = commandLines(block);
    const prompted = all.filter((line) => line.startsWith("$ ")).map((line) => line.slice(2));
    if (prompted.length > 0) return prompted;
    return SHELL_BLOCK.test(language) ? all : all.filter(startsWithTool);
  });
  return { commands: lines.map(quoted) };
}

export function readEnvExample({ path }: ProjectFile): FileFacts {
  const name = posix.basename(path);
  return { commands: /^\.env\.[a-z]+$/.test(name) ? [standard(`cp ${name} .env`)] : [] };
}

function yamlOf(text: string): unknown {
  return parseYaml(text, { logLevel: "error", merge: true });
}

function commandLines(script: string): string[] {
  return script
    .replace(/[ \t]*\\\n\s*/g, " ")
    .split("\n")
    .map((line) => line.replace(/\s+# [^"']*$/, "").trim())
    .filter((line) => line && !SHELL_SYNTAX.test(line));
}
