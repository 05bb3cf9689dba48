// Precompiles templates/ and gathers agents/, as the module `#templates`.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Handlebars from "handlebars";
import { root } from "./run.js";

export function writeTemplates() {
  const withoutEnding = ([path, text]) => [path.replace(/\.\w+$/, ""), text];
  const templates = precompile(filesIn("templates", /\.hbs$/).map(withoutEnding), /^viewer\//);
  const roles = filesIn("agents", /\.md$/).map(([path, text]) =>
    withoutEnding([path, text.replace(/^---\n.*?\n---\n/s, "").trim()]),
  );
  writeModule(
    "templates.js",
    `export const templates = ${templates};\nexport const roles = ${JSON.stringify(Object.fromEntries(roles))};\n`,
  );
}

/** The code of an object that has a function for each template. Values are escaped in those whose name fits `html`. */
export function precompile(files, html) {
  const entries = files.map(([name, text]) => {
    const options = { strict: true, noEscape: !html.test(name), preventIndent: true, knownHelpersOnly: true };
    return `${JSON.stringify(name)}() { return ${Handlebars.precompile(text, options)}; }`;
  });
  return `{${entries.join(",\n")}}`;
}

/** `[path, text]` of each file below the folder whose path fits. */
export function filesIn(folder, pattern) {
  return readdirSync(join(root, folder), { recursive: true })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => pattern.test(path))
    .sort()
    .map((path) => [path, readFileSync(join(root, folder, path), "utf8").replaceAll("\r\n", "\n")]);
}

export function writeModule(path, code) {
  mkdirSync(join(root, ".build/modes"), { recursive: true });
  writeFileSync(join(root, ".build", path), code);
}
