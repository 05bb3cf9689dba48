// Finds the built-in modes' folders, and writes the modules `#modes` (their code) and `#catalog` (what each is).
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { root } from "./run.js";
import { asFunctions, precompile } from "./templates.js";

const write = (path, text) => writeFileSync(join(root, ".build", path), text);

export async function writeModes() {
  const names = readdirSync(join(root, "modes")).filter((name) => existsSync(join(root, "modes", name, "mode.ts")));
  mkdirSync(join(root, ".build/modes"), { recursive: true });
  for (const name of names) write(`modes/${name}.js`, entryOf(name));
  const loaders = names.map((name) => `${JSON.stringify(name)}: () => import("./modes/${name}.js")`);
  write("modes.js", `export const modes = {${loaders.join(",\n")}};\n`);

  write("catalog.js", "export const catalog = [];\n");
  const outfile = join(root, ".build/describe.cjs");
  const entryPoints = ["src/loader/built-in.ts"];
  await build({
    absWorkingDir: root,
    entryPoints,
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    outfile,
    logLevel: "error",
  });
  const { loadBuiltIn } = (await import(pathToFileURL(outfile))).default;
  const graphs = await Promise.all(names.map(async (name) => (await loadBuiltIn(name)).graph));
  const catalog = graphs.map(({ steps: _, ...about }) => about).sort((a, b) => (a.menu ?? 99) - (b.menu ?? 99));
  write("catalog.js", `export const catalog = ${JSON.stringify(catalog)};\n`);
  return names;
}

function entryOf(name) {
  const folder = join(root, "modes", name);
  const templates = readdirSync(folder, { recursive: true })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => /\.(?:md|html)$/.test(path) && !path.startsWith("example/"))
    .map((path) => precompile(path, readFileSync(join(folder, path), "utf8"), path.endsWith(".html")));
  const panel = `export const panel = async () => (await import("../../modes/${name}/panel.ts")).default;`;
  return `export { default as definition } from "../../modes/${name}/mode.ts";
export const templates = ${asFunctions(templates)};
${existsSync(join(folder, "panel.ts")) ? panel : ""}\n`;
}
