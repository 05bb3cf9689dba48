import assert from "node:assert/strict";
import { test } from "node:test";
import { createTwoFilesPatch } from "diff";
import { fingerprint, isSameWork } from "../../src/engine/fingerprint.ts";

const same = (a, b) => isSameWork(fingerprint(a), fingerprint(b));
const patch = (name, before, after) => createTwoFilesPatch(`a/${name}`, `b/${name}`, before, after);
const lines = (text) => `${text.split("|").join("\n")}\n`;

test("prose is the same through wrapping, padding, line ends and invisible characters", () => {
  assert.ok(same("# Goal\n\nName three limits.", "#  Goal\r\nName\u00a0three\u200b\n\tlimits. \n\n"));
  assert.ok(!same("Name three limits.", "Name four limits."));
});

test("a diff is the same when white space changes on a new line, an old line or a far one", () => {
  const before = lines("a();|b();|c();|d();|e();|f();|g();|h();|i();|j(1, 2);");
  const fixed = before.replace("b()", "fixed()");
  for (const after of [
    fixed.replace("fixed();", "\n    fixed( );\n"),
    fixed.replace("a();", "a(); ").replace("c();", "\tc();"),
    fixed.replace("j(1, 2);", "j(\n1,\n2);"),
    fixed.trimEnd(),
  ])
    assert.ok(same(patch("x.js", before, fixed), patch("x.js", before, after)), after);
});

test("a diff is the same when every line is padded, which pairs its lines otherwise", () => {
  const before = lines("if (a) {|one();|}|if (b) {|two();|}|end();");
  const fixed = before.replace("if (a) {", "if (z) {\nzero();\n}\nif (a) {");
  assert.ok(same(patch("x.js", before, fixed), patch("x.js", before, fixed.replaceAll("\n", " \n"))));
});

test("a line that moves, a space in a string and Python's indentation are changes", () => {
  const before = lines("for x in xs:|    use(x)|done()");
  const differ = (name, a, b) => !same(patch(name, before, lines(a)), patch(name, before, lines(b)));
  assert.ok(differ("x.js", "guard()|for x in xs:|    use(x)|done()", "for x in xs:|    use(x)|guard()|done()"));
  assert.ok(differ("x.js", "}|if (a) {|one();|}|if (b) {|two();|}", "}|if (b) {|two();|}|if (a) {|one();|}"));
  assert.ok(differ("x.js", 'say("a,b")', 'say("a, b")'));
  assert.ok(differ("x.py", "for x in xs:|    use(x)|    log()|done()", "for x in xs:|    use(x)|log()|done()"));
  assert.ok(!same("```\nif a:\n  b()\n  c()\n```", "```\nif a:\n  b()\nc()\n```"));
});

test("white space that mends indentation, a recipe or a table is a change, in a file, a code block or prose", () => {
  const table = "Limits:\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\nDone.\n";
  const mends = [
    ["bin/tool", "for x in xs:\n    use(x)\n    done()\n", "for x in xs:\n    use(x)\ndone()\n"],
    ["x.py", "for x in xs:  # each\n    use(x)\n    done()\n", "for x in xs:  # each\n    use(x)\ndone()\n"],
    ["Makefile.am", "all: x\n    cc x.c\n", "all: x\n\tcc x.c\n"],
    ["run.sh", "[ -f x] && go\n", "[ -f x ] && go\n"],
  ];
  for (const [name, broken, mended] of mends) {
    assert.ok(!same(patch(name, "", broken), patch(name, "", mended)), name);
    assert.ok(!same(`Run:\n~~~\n${broken}~~~`, `Run:\n~~~\n${mended}~~~`), broken);
    assert.ok(same(patch(name, "", mended), patch(name, "", mended.replaceAll("\n", " \n\n"))), name);
  }
  assert.ok(!same(JSON.stringify(mends[0][1]), JSON.stringify(mends[0][2])));
  for (const [broken, mended] of [
    [table.replaceAll("|\n|", "| |"), table],
    [table.replace(":\n\n", ":\n"), table],
    [table.replace("\n\nDone", "\nDone"), table],
    ["- a\n- b\n", "- a\n  - b\n"],
    ["Run `rm -r / tmp`.\n", "Run `rm -r /tmp`.\n"],
    ["So:\n\n    if a:\n    b()\n", "So:\n\n    if a:\n        b()\n"],
  ]) {
    assert.ok(!same(broken, mended), broken);
    assert.ok(!same(patch("a.md", "", broken), patch("a.md", "", mended)), broken);
  }
  assert.ok(same(table, `\n${table.replaceAll("\n\n", "\n\n\n").replaceAll(" |", "   |")}\n`));
});
