// Bundles each program, built-in mode and library into a CommonJS file of its own. Node parses all of a file that it
// loads, so what few commands need is kept out of the programs.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { root } from "./run.js";

const PROGRAMS = {
  cli: "./src/cli/main.ts",
  perform: "./src/runtime/performer.ts",
  hook: "./src/hosts/claude/hook.ts",
  opencode: "./src/hosts/opencode/plugin.ts",
  opencode2: "./src/hosts/opencode2/plugin.ts",
  reader: "./src/evidence/sources/reader.ts",
  mode: "./src/mode/index.ts",
  evidence: "./src/evidence/index.ts",
};

/** Imports that name a file of dist/. A built-in mode gets a copy of only those parts of the evidence that it uses. */
const SHARED = {
  mode: /^cs-scientist\/mode$|\.\.\/mode\/index\.ts$/,
  evidence: /\.\.\/evidence\/index\.ts$/,
  // One class for all files, so that `instanceof` holds.
  "part-fault": /^(?:\.|.*\/protocol)\/fault\.ts$/,
  "part-templates": /^#templates$/,
};

const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const LIBRARY = new RegExp(`^(?:${Object.keys(devDependencies).join("|")})$|^(?:handlebars|@exodus/bytes)/`);
const BASE = { absWorkingDir: root, bundle: true, mainFields: ["module", "main"], logLevel: "warning" };

export async function bundle(modes) {
  rmSync(join(root, "dist"), { recursive: true, force: true });
  const files = new Map(Object.entries(PROGRAMS));
  files.set("part-fault", "./src/protocol/fault.ts").set("part-templates", "./.build/templates.js");
  for (const name of modes) files.set(`part-mode-${name}`, `./.build/modes/${name}.js`);
  const inputs = [];
  // A file's libraries join the map while it is bundled.
  for (const [name, source] of files) {
    const { metafile } = await build({
      ...BASE,
      entryPoints: [source],
      outfile: `dist/${name}.cjs`,
      platform: "node",
      target: "node20",
      minify: true,
      supported: { "dynamic-import": false },
      define: { "import.meta.dirname": "__dirname", "import.meta.url": "__filename" },
      plugins: [{ name: "separate-files", setup: (bundler) => separateFiles(bundler, files) }],
      metafile: true,
    });
    inputs.push(...Object.keys(metafile.inputs));
  }
  // Claude Code reads a mod's source to see what it hooks and calls, so it is one file and is not minified.
  await build({ ...BASE, entryPoints: ["src/hosts/claude/mod/mod.ts"], format: "esm", outfile: "dist/mod.js" });
  writeFileSync(join(root, "dist/NOTICES.txt"), licenceNotices(inputs).join("\n---\n\n"));
}

function separateFiles(bundler, files) {
  const link = (filter, fileOf) =>
    bundler.onResolve({ filter }, ({ path, kind, importer }) => {
      if (kind === "entry-point" || /node_modules/.test(importer.slice(root.length))) return;
      return { path: `./${fileOf(path)}.cjs`, namespace: "link", sideEffects: false };
    });
  for (const [name, filter] of Object.entries(SHARED)) link(filter, () => name);
  link(/^\.\/modes\/[\w-]+\.js$/, (path) => `part-mode-${path.slice("./modes/".length, -".js".length)}`);
  link(LIBRARY, (path) => {
    const name = `part-lib-${path.replace(/\W+/g, "-")}`;
    files.set(name, path);
    return name;
  });
  // Imported directly from an ES module, a CommonJS file would be its own default export.
  bundler.onLoad({ filter: /./, namespace: "link" }, ({ path }) => ({
    contents: `export * from "${path}"; export { default } from "${path}";`,
  }));
  bundler.onResolve({ filter: /./, namespace: "link" }, () => ({ external: true }));
  // Messages are in English, and zod's other languages are larger than zod.
  bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
    contents: 'export { default as en } from "./en.js";',
  }));
}

function licenceNotices(inputs) {
  const folders = new Set(inputs.map((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/)?.[0]).filter(Boolean));
  return [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
    const file = readdirSync(join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), "utf8").trim() : ""}\n`;
  });
}

/** Lets the build use a TypeScript file of the project. */
export async function importSource(path) {
  const outfile = join(root, ".build/imported", `${path}.js`);
  await build({ ...BASE, entryPoints: [path], outfile, platform: "node", format: "esm", packages: "external" });
  return import(pathToFileURL(outfile));
}
