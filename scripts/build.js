// Bundles src/ into dist/. Every dynamic import becomes a file of its own, so a command loads only what it uses.

import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { build, transform, transformSync } from "esbuild";
import Handlebars from "handlebars";

const root = fileURLToPath(new URL("..", import.meta.url));
const entries = {
  cli: "src/cli/main.ts",
  perform: "src/runtime/performer.ts",
  hook: "src/hosts/claude/hook.ts",
  opencode: "src/hosts/opencode/plugin.ts",
  reader: "src/evidence/sources/reader.ts",
};
// Bytecode for these would triple the package and speed up nothing that is waited for.
const RARELY_LOADED =
  /node_modules\/(?:inquirer|@inquirer|execa|ora|any-ascii|yaml|chalk|unpdf|undici|html-to-text|htmlparser2|acorn|acorn-walk)\//;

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

// The viewer's templates are HTML, so their values are escaped. All others are Markdown or plain text.
const isPage = (name) => name.startsWith("viewer/");

function compileTemplates() {
  const options = { strict: true, noEscape: true, preventIndent: true, knownHelpersOnly: true };
  // Kept as source text until asked for: a command uses a few of them, and would otherwise load the code of all.
  const templates = filesIn("templates", ".hbs").map(({ name, text }) => {
    const { code } = transformSync(`return ${Handlebars.precompile(text, { ...options, noEscape: !isPage(name) })}`, {
      minify: true,
    });
    return `${JSON.stringify(name)}: ${JSON.stringify(code)}`;
  });
  const roles = filesIn("agents", ".md").map(({ name, text }) => [name, text.replace(/^---\n.*?\n---\n/s, "").trim()]);
  mkdirSync(join(root, ".build"), { recursive: true });
  writeFileSync(
    join(root, ".build/templates.js"),
    `export const templates = {${templates.join(",\n")}};\nexport const roles = ${JSON.stringify(Object.fromEntries(roles))};\n`,
  );
}

/** Loads a TypeScript file that imports nothing but types. */
function importSource(path) {
  const { code } = transformSync(readFileSync(join(root, path), "utf8"), { loader: "ts" });
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

/** A saved workflow can import nothing, so each gets a copy of its panel's seats. */
async function writeWorkflows() {
  const { PANELS } = await importSource("src/modes/dev/criteria.ts");
  const { LIMITS } = await importSource("src/protocol/settings.ts");
  const source = readFileSync(join(root, "scripts/gate-workflow.hbs"), "utf8").replaceAll("\r\n", "\n");
  const render = Handlebars.compile(source, { strict: true, noEscape: true });
  mkdirSync(join(root, "workflows"), { recursive: true });
  for (const [subject, seats] of Object.entries(PANELS)) {
    const names = Object.keys(seats);
    const data = { subject, names: names.join(", "), seconds: LIMITS.agent_seconds };
    const text = render({ ...data, seats: JSON.stringify(seats, null, 2) });
    writeFileSync(join(root, `workflows/${subject}-gate.js`), text);
  }
}

function licenceNotices(inputs) {
  const folders = new Set(inputs.map((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/)?.[0]).filter(Boolean));
  return [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
    const file = readdirSync(join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), "utf8").trim() : ""}\n`;
  });
}

// Commander needs node:child_process only for sub-commands in other programs, and loading it is a tenth of `status`.
const withoutSubprocesses = {
  name: "commander-without-subprocesses",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
      /node_modules[\\/]commander[\\/]/.test(importer) ? { path: "unused", namespace: "empty" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "empty" }, () => ({ contents: "" }));
  },
};

/** Compiles every function ahead, so that no command compiles any. */
function writeBytecode(files) {
  const { compile } = createRequire(import.meta.url)(join(root, "dist/loader.cjs"));
  setFlagsFromString("--no-lazy");
  const scripts = files.map((file) => [file, compile(file)]);
  // Bytecode is accepted only under the flags that it was saved with.
  setFlagsFromString("--lazy");
  for (const [file, script] of scripts) writeFileSync(`${file}.v8`, script.createCachedData());
}

compileTemplates();
await writeWorkflows();
// esbuild splits only ES modules, while CommonJS loads faster: so split first, then convert each piece.
const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: entries,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  mainFields: ["module", "main"],
  target: "node20",
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  entryNames: "[name]-main",
  plugins: [withoutSubprocesses],
  define: { "import.meta.dirname": "__dirname" },
  metafile: true,
  write: false,
  logLevel: "warning",
});
rmSync(join(root, "dist"), { recursive: true, force: true });
mkdirSync(join(root, "dist"));
for (const file of outputFiles) {
  const { code } = await transform(file.text, {
    format: "cjs",
    target: "node20",
    minify: true,
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__filename" },
  });
  writeFileSync(join(root, "dist", basename(file.path)), `"use strict";${code}`);
}
copyFileSync(join(root, "scripts/loader.cjs"), join(root, "dist/loader.cjs"));
for (const name of Object.keys(entries)) {
  writeFileSync(
    join(root, `dist/${name}.cjs`),
    `module.exports = require("./loader.cjs").load("./${name}-main.cjs");\n`,
  );
}
writeBytecode(
  Object.entries(metafile.outputs)
    .filter(([, { inputs }]) => !Object.keys(inputs).some((path) => RARELY_LOADED.test(path)))
    .map(([path]) => join(root, path)),
);
writeFileSync(join(root, "dist/NOTICES.txt"), licenceNotices(Object.keys(metafile.inputs)).join("\n---\n\n"));
