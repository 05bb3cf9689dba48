// Precompiles templates/ and gathers agents/, as the module `#templates`.
import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import Handlebars from "handlebars";
import { root } from "./run.js";

/** Every turn renders some of these. The other folders are files of their own, read when one is asked for. */
const ALWAYS_USED = ["engine", "views", "cli"];

/** Writes the module for tests. Returns the plugin that gives the bundle its own, and the pieces that this one loads. */
export function compileTemplates() {
  const templates = filesIn("templates", ".hbs").map(({ name, text }) =>
    precompile(name, text, name.startsWith("viewer/")),
  );
  const bodies = filesIn("agents", ".md").map(({ name, text }) => [name, text.replace(/^---\n.*?\n---\n/s, "").trim()]);
  const roles = `export const roles = ${JSON.stringify(Object.fromEntries(bodies))};\n`;
  mkdirSync(join(root, ".build"), { recursive: true });
  writeFileSync(join(root, ".build/templates.js"), `export const templates = ${asFunctions(templates)};\n${roles}`);

  const folders = [...new Set(templates.map(({ folder }) => folder))].filter((name) => !ALWAYS_USED.includes(name));
  const pieces = folders.map((folder) => {
    // Kept as text: a command uses one or two of a folder, and would otherwise load the code of all.
    const texts = templates.filter((each) => each.folder === folder).map(({ name, code }) => [name, code]);
    const code = `module.exports = ${JSON.stringify(Object.fromEntries(texts))};\n`;
    return { folder, file: `templates-${folder}-${hash("sha256", code).slice(0, 8)}.cjs`, code };
  });
  const contents = `
    const files = ${JSON.stringify(Object.fromEntries(pieces.map(({ folder, file }) => [folder, `./${file}`])))};
    export const templates = new Proxy(${asFunctions(templates.filter(({ folder }) => ALWAYS_USED.includes(folder)))}, {
      get(always, name) {
        const file = files[name.split("/")[0]];
        const code = file && require(file)[name];
        return code ? new Function(code) : always[name];
      },
    });
    ${roles}`;
  const setup = (bundler) => bundler.onLoad({ filter: /\.build[\\/]templates\.js$/ }, () => ({ contents }));
  return { plugin: { name: "templates-by-folder", setup }, pieces };
}

/** Values are escaped in HTML. All other templates are Markdown or plain text. */
export function precompile(name, text, isHtml) {
  const options = { strict: true, noEscape: !isHtml, preventIndent: true, knownHelpersOnly: true };
  const source = `return ${Handlebars.precompile(text.replaceAll("\r\n", "\n"), options)}`;
  return { name, folder: name.split("/")[0], code: transformSync(source, { minify: true }).code };
}

export function asFunctions(templates) {
  return `{${templates.map(({ name, code }) => `${JSON.stringify(name)}() {${code}}`).join(",\n")}}`;
}

function filesIn(folder, extension) {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { recursive: true })
    .filter((name) => name.endsWith(extension))
    .sort()
    .map((name) => ({
      name: name.slice(0, -extension.length).replaceAll("\\", "/"),
      text: readFileSync(join(root, folder, name), "utf8").replaceAll("\r\n", "\n"),
    }));
}
