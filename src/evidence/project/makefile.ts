interface Makefile {
  /** Every value that each variable is given, wherever and however. */
  variables: Map<string, string[]>;
  rules: { targets: string[]; needs: string[]; recipe: string[] }[];
  /** Lines that can change what any recipe does. */
  directives: string[];
}

const ASSIGNMENT = /^(?:(?:export|override|private)\s+)*([^\s:=?+!]+)\s*((?:[:?+!]|::)?=.*)$/;
const DEFINITION = /^(?:override )?define +(\S+).*\n([\s\S]*?)^endef/gm;
const DIRECTIVE =
  /^(?:-?s?include|export|unexport|ifn?(?:eq|def)|else|endif|\.(?:IGNORE|ONESHELL|DEFAULT|RECIPEPREFIX)\w*|\.?SHELL\w*|MAKEFLAGS|\.DEFAULT_GOAL)\b|^\$\(eval /;

export function parseMakefile(text: string): Makefile {
  const file: Makefile = { variables: new Map(), rules: [], directives: [] };
  const assign = (name = "", value = ""): void => {
    file.variables.set(name, [...(file.variables.get(name) ?? []), value]);
  };
  for (const [, name, body] of text.matchAll(DEFINITION)) assign(name, body);
  for (const line of text
    .replace(DEFINITION, "")
    .replace(/\\\r?\n/g, " ")
    .split(/\r?\n/)) {
    if (line.startsWith("\t")) file.rules.at(-1)?.recipe.push(line.trim());
    const code = line.replace(/(?<!\\)#.*/, "").trim();
    if (line.startsWith("\t") || !code) continue;
    if (DIRECTIVE.test(code)) file.directives.push(code);
    const [, targets = "", rest = ""] = /^((?:\$[({][^)}]*[)}]|[^:=])+)::?(?![:=])(.*)$/.exec(code) ?? [];
    const assignment = ASSIGNMENT.exec(code) ?? ASSIGNMENT.exec(rest.trim());
    if (assignment) assign(assignment[1], targets + assignment[2]);
    else if (targets) {
      const [needs = "", ...recipe] = rest.split(";");
      file.rules.push({ targets: targets.trim().split(/\s+/), needs: needs.trim().split(/\s+/), recipe });
    }
  }
  return file;
}
