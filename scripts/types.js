// Writes types/: the declarations of cs-scientist/mode and cs-scientist/evidence, with a copy of zod's.
import { cpSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ts from "typescript";
import { root } from "./run.js";

const [source, types] = [join(root, "src"), join(root, "types")];
const { compilerOptions } = JSON.parse(readFileSync(join(root, "tsconfig.json"), "utf8"));
const emitting = { ...compilerOptions, noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
const wanted = new Set(["mode", "evidence"].map((name) => join(source, name, "index.ts")));
const program = ts.createProgram([...wanted], ts.convertCompilerOptionsFromJson(emitting, root).options);

rmSync(types, { recursive: true, force: true });
// What a declaration imports joins the set.
for (const file of wanted) {
  const { emitSkipped } = program.emit(program.getSourceFile(file), (path, text) => {
    const target = join(types, relative(source, path));
    mkdirSync(dirname(target), { recursive: true });
    // A mode's author need not have Node's types. Only functions that are not exported to modes name these.
    writeFileSync(target, text.replace(/\b(?:Buffer|NodeJS\.\w+)\b/g, "unknown"));
    for (const { fileName } of ts.preProcessFile(text).importedFiles)
      if (fileName.startsWith(".")) wanted.add(join(dirname(file), fileName));
  });
  if (emitSkipped) throw new Error(`${file} has a type that cannot be declared. Run: npx tsc --declaration`);
}

cpSync(join(root, "node_modules/zod"), join(types, "node_modules/zod"), {
  recursive: true,
  filter: (path) =>
    statSync(path).isDirectory()
      ? !/zod.(?:src|v3)$/.test(path)
      : /\.d\.cts$|zod.(?:package\.json|LICENSE)$/.test(path),
});
