// Bundles src/ into dist/. Every dynamic import becomes a file of its own, so a command loads only what it uses.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { build, transform, transformSync } from "esbuild";
import Handlebars from "handlebars";
import loader from "./loader.cjs";
import { writeModes } from "./modes.js";
import { packs, SPLIT_OFF } from "./packs.js";
import { root } from "./run.js";
import { compileTemplates } from "./templates.js";

const entries = {
  cli: "src/cli/main.ts",
  perform: "src/runtime/performer.ts",
  hook: "src/hosts/claude/hook.ts",
  opencode: "src/hosts/opencode/plugin.ts",
  opencode2: "src/hosts/opencode2/plugin.ts",
  reader: "src/evidence/sources/reader.ts",
};
// Bytecode for these would triple the package and speed up nothing that is waited for.
const RARELY_LOADED =
  /node_modules\/(?:inquirer|@inquirer|execa|ora|any-ascii|yaml|chalk|unpdf|undici|html-to-text|htmlparser2|acorn|acorn-walk)\//;

/** Loads a TypeScript file that imports nothing but types. */
function importSource(path) {
  const { code } = transformSync(readFileSync(join(root, path), "utf8"), { loader: "ts" });
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

/** A saved workflow can import nothing, so each gets a copy of its panel's seats. */
async function writeWorkflows() {
  const { PANELS } = await importSource(
    existsSync(join(root, "modes/dev/criteria.ts")) ? "modes/dev/criteria.ts" : "src/modes/dev/criteria.ts",
  );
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

async function writeCommonJs([name, text]) {
  const { code } = await transform(text, {
    format: "cjs",
    target: "node20",
    minify: true,
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__filename" },
  });
  writeFileSync(join(root, "dist", name), `"use strict";${code}`);
}

/** Compiles every function ahead, so that no command compiles any. */
function writeBytecode(files) {
  setFlagsFromString("--no-lazy");
  const scripts = files.map((file) => [file, loader.compile(file)]);
  // Bytecode is accepted only under the flags that it was saved with.
  setFlagsFromString("--lazy");
  for (const [file, script] of scripts) writeFileSync(`${file}.v8`, script.createCachedData());
}

const templates = compileTemplates();
await writeModes();
await writeWorkflows();
// esbuild splits only ES modules, while CommonJS loads faster: so split first, then convert each piece.
const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: { ...entries, ...Object.fromEntries(SPLIT_OFF.map((source) => [basename(source, ".ts"), source])) },
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  mainFields: ["module", "main"],
  target: "node20",
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  entryNames: "[name]-main",
  plugins: [withoutSubprocesses, templates.plugin],
  define: { "import.meta.dirname": "__dirname" },
  metafile: true,
  write: false,
  logLevel: "warning",
});
rmSync(join(root, "dist"), { recursive: true, force: true });
mkdirSync(join(root, "dist"));
const texts = new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
const packed = packs(metafile.outputs, texts, []);
await Promise.all([...texts, ...packed].map(writeCommonJs));
for (const { file, code } of templates.pieces) writeFileSync(join(root, "dist", file), code);
// Each entry point holds the loader itself, since every file that Node has to find costs as much as a pack.
const start = readFileSync(join(root, "scripts/loader.cjs"), "utf8");
for (const name of Object.keys(entries)) {
  writeFileSync(join(root, `dist/${name}.cjs`), `${start}module.exports = load("./${name}-main.cjs");\n`);
}
// Claude Code reads a mod's source to see what it hooks and calls, so it is one file and is not minified.
await build({
  absWorkingDir: root,
  entryPoints: ["src/hosts/claude/mod/mod.ts"],
  bundle: true,
  format: "esm",
  outfile: "dist/mod.js",
  logLevel: "warning",
});
const usual = Object.entries(metafile.outputs)
  .filter(([, { inputs }]) => !Object.keys(inputs).some((path) => RARELY_LOADED.test(path)))
  .map(([path]) => basename(path));
writeBytecode([...usual, ...packed.map(([name]) => name)].map((name) => join(root, "dist", name)));
writeFileSync(join(root, "dist/NOTICES.txt"), licenceNotices(Object.keys(metafile.inputs)).join("\n---\n\n"));
