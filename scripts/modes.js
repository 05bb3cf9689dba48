// Finds the built-in modes' folders, and writes the modules `#modes` (their code) and `#catalog` (what each is).
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { importSource } from "./bundle.js";
import { root } from "./run.js";
import { filesIn, precompile, writeModule } from "./templates.js";

const has = (name, file) => existsSync(join(root, "modes", name, file));

/** Returns their names. */
export async function writeModes() {
  const names = readdirSync(join(root, "modes")).filter((name) => has(name, "mode.ts"));
  for (const name of names) writeModule(`modes/${name}.js`, entryOf(name));
  const loaders = names.map((name) => `${JSON.stringify(name)}: () => import("./modes/${name}.js")`);
  writeModule("modes.js", `export const modes = {${loaders.join(",\n")}};\n`);

  // The code that compiles the modes imports the catalog too.
  writeModule("catalog.js", "export const catalog = [];\n");
  const { loadBuiltIn } = await importSource("src/loader/built-in.ts");
  const graphs = await Promise.all(names.map(async (name) => (await loadBuiltIn(name)).graph));
  const catalog = graphs.map(({ steps: _, ...about }) => about).sort((a, b) => (a.menu ?? 99) - (b.menu ?? 99));
  writeModule("catalog.js", `export const catalog = ${JSON.stringify(catalog)};\n`);
  return names;
}

function entryOf(name) {
  const templates = precompile(filesIn(`modes/${name}`, /^(?!example\/).*\.(?:md|html)$/), /\.html$/);
  const panel = `export const panel = async () => (await import("../../modes/${name}/panel.ts")).default;`;
  return `export { default as definition } from "../../modes/${name}/mode.ts";
export const templates = ${templates};
${has(name, "panel.ts") ? panel : ""}\n`;
}
