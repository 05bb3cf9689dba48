import assert from "node:assert/strict";
import { test } from "node:test";
import { applyPatch } from "diff";
import { diffText } from "../../../src/evidence/project/diff.ts";

const filler = (indent, count = 8) => Array.from({ length: count }, (_, at) => `${indent}step(${at})`).join("\n");
const edit = (old, path = "file") => ({ path, from: "a", hash: "b", old, now: old.replace("OLD", "NEW") });
const wide = (...edits) => diffText(edits, { wholeFunctions: true });
const body = (indent) => `${indent}FIRST\n${filler(indent)}\n${indent}OLD\n${filler(indent)}\n${indent}LAST`;

const SOURCES = {
  "a method of a class": `export class A {\n  other() {\n    FAR\n${filler("    ")}\n  }\n\n  changed(\n    a,\n  ) {\n${body("    ")}\n  }\n}`,
  "a Python method": `class A:\n    def changed(self):\n${body("        ")}\n\n    def other(self):\n${filler("        ")}\n        FAR\n`,
  "a C function": `int changed(void)\n{\n#ifdef X\n${body("\t")}\n#endif\n}\n\nint other(void)\n{\n${filler("\t")}\n\tFAR\n}\n`,
  "a Rust method": `impl<T> A<T> {\n    fn changed()\n    where\n        T: B,\n    {\n${body("        ")}\n    }\n    fn other() {\n${filler("        ")}\n        FAR\n    }\n}\n`,
};

for (const [what, old] of Object.entries(SOURCES)) {
  test(`a diff shows ${what} whole and not its neighbour, and is still a patch`, async () => {
    const diff = await wide(edit(old));
    assert.match(diff, /changed\(.*FIRST.*NEW.*LAST/s);
    assert.doesNotMatch(diff, /FAR/);
    for (const hunk of diff.split(/^@@/m).slice(1)) assert.match(hunk, /^[-+]/m);
    assert.equal(applyPatch(old, diff), old.replace("OLD", "NEW"));
  });
}

test("functions are shown whole only while the diff stays within its size, and no change is left out", async () => {
  const old = `function f() {\n${filler("  ", 250)}\n  OLD\n}\n`;
  const diff = await wide(...Array.from({ length: 60 }, (_, at) => edit(old, `file${at}`)));
  assert.ok(diff.length > 90_000 && diff.length <= 100_000, String(diff.length));
  assert.equal(diff.match(/^\+ {2}NEW$/gm).length, 60);
});
