import assert from "node:assert/strict";
import { test } from "node:test";
import { breaches } from "../../../src/evidence/freeze/breaches.ts";
import { freezeTests } from "../../../src/evidence/freeze/freeze.ts";
import { weakenedRunner } from "../../../src/evidence/freeze/weakened.ts";
import { readBlob } from "../../../src/evidence/project/blobs.ts";
import { treeProject } from "../../support/tree.js";

const NODE = {
  ".gitignore": ".mocharc.yml\n",
  "package.json":
    '{"scripts":{"test":"npm run unit","unit":"node scripts/run-tests.js","ci":"mocha"},"jest":{"bail":1}}',
  "scripts/run-tests.js": "run();\n",
  "vite.config.js":
    "export default { plugins: [], test: { globals: true, exclude: ['a'], setupFiles: ['./setup.js'] } };",
  "setup.js": "prepare();\n",
  "src/a.js": "export const a = 0;\n",
  "src/tests/judge.js": "export {};\n",
  "src/test-names.js": "export {};\n",
  "src/b.js": "const b = /}/;\nif (import.meta.vitest) { it('}', () => expect(b).toBe(2)); }\n",
  "test/a.test.js": "test('a', () => equal(a, 1));\n",
  "test/helper.js": "export const equal = assert.equal;\n",
  "test/__snapshots__/a.test.js.snap": "// Snapshot v1\n\nexports[`a 1`] = `1`;\n",
};
const PYTHON = {
  "pyproject.toml": '[project]\ndependencies = []\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  "setup.cfg": "[options]\ninstall_requires =\n  a\n[tool:pytest]\ntestpaths =\n  tests\n",
  Makefile: "build:\n\tcc a\ntest: build\n\tpytest\n",
  "m.py": 'def f():\n    """\n    >>> f()\n    1\n    """\n    return 0\n',
  "tests/conftest.py": "import pytest\n",
  "tests/test_a.py": "def test_a():\n    assert f() == 1\n",
};
const RUST = {
  "Cargo.toml": '[package]\nname = "a"\n[dependencies]\n',
  "src/lib.rs": `#![allow(unused)]
pub fn f<'a>(s: &'a str) -> u8 { todo!() }
#[cfg(test)]
mod tests {
    /* } /* } */ } */
    #[test]
    fn one() { let _ = ('}', r#"}"}"#, "\\"}"); assert_eq!(f(""), 1); }
}
fn after() {}
`,
  "src/other.rs": "#[tokio::test]\nasync fn two() { check(2); }\n",
};
const GO = { "a.go": "package a\n", "a_test.go": "package a\n", "testdata/a.golden": "1\n" };
const MAKE = {
  Makefile: `RUN ?= ./t
SOURCES = a.c \\
  test/t.c
GOALS = verify
-include rules.mk
all: lib
lib:
\tcc -c a.c
test check: lib
\tcc $(FLAGS) $(SOURCES) -o t
\t$(RUN)
$(GOALS): slow
slow:
\t./t --slow
test: verify
`,
  "rules.mk": "FLAGS = -Wall\n",
  "test/t.c": "int main;\n",
};
const SNAP = "test/__snapshots__/a.test.js.snap";

async function afterFreezing(files, edits, options) {
  const project = treeProject(files, options);
  const { blobDir } = project;
  const request = {
    tests: ["./src/b.js", "m.py", "src/lib.rs"],
    commands: ["npm run ci"],
    code: ["src/tests/judge.js", "src/test-names.js"],
  };
  const { frozen } = await freezeTests(project.bench, await project.snapshot(), request);
  project.edit(edits);
  const found = await breaches(JSON.parse(JSON.stringify(frozen)), { tree: await project.snapshot(), blobDir });
  return { found, blobDir };
}

async function whileWritingTests(files, edits, use) {
  const project = treeProject(files);
  const before = await project.snapshot();
  project.edit(edits);
  return weakenedRunner(before, await project.snapshot(), project.blobDir, use);
}

const WEAKENINGS = [
  ["a test script changed to true", NODE, "package.json", ["npm run unit", "true"]],
  ["a filter in a script that the test script calls", NODE, "package.json", ["tests.js", "tests.js --grep x"]],
  ["a Jest filter in package.json", NODE, "package.json", ['"bail"', '"testPathIgnorePatterns":["a"],"bail"']],
  ["a broken manifest", NODE, "package.json", "{"],
  ["a new Vitest config", NODE, "vitest.config.mts", "export default { test: { exclude: ['test/a*'] } };"],
  ["a new Jest config", NODE, "jest.config.json", '{"testMatch":["none"]}'],
  ["a new Mocha config that is ignored", NODE, ".mocharc.yml", "grep: none\n"],
  ["a longer exclusion in Vite's config", NODE, "vite.config.js", ["['a']", "['a', 'test']"]],
  ["another script shell", NODE, ".npmrc", "script-shell=/bin/true\n"],
  ["a pytest filter", PYTHON, "pyproject.toml", ["-q", "-q -k other"]],
  ["other test paths in setup.cfg", PYTHON, "setup.cfg", ["  tests", "  none"]],
  ["a new pytest.ini", PYTHON, "pytest.ini", "[pytest]\naddopts = --deselect tests/test_a.py\n"],
  ["a new collection hook", PYTHON, "conftest.py", "def pytest_collection_modifyitems(items):\n    items.clear()\n"],
  ["a deleted conftest.py", PYTHON, "tests/conftest.py", null],
  ["an emptied make target", PYTHON, "Makefile", ["pytest", "true"]],
  ["a script put in front of the test script", NODE, "package.json", ['"unit":', '"pretest":"node x","unit":']],
  ["a command put in front within a script", NODE, "package.json", ["node scripts", "node x && node scripts"]],
  ["a rule with two targets", MAKE, "Makefile", ["\t$(RUN)", "\t-$(RUN)"]],
  ["a recipe's variable", MAKE, "Makefile", ["./t\n", "true\n"]],
  ["a variable given again for one target", MAKE, "Makefile", ["all:", "test: RUN = true\nall:"]],
  ["a test file dropped from a variable", MAKE, "Makefile", ["test/t.c", "empty.c"]],
  ["a rule whose target is a variable", MAKE, "Makefile", ["./t --slow", "true"]],
  ["another shell for make", MAKE, "Makefile", ["all:", "SHELL = /bin/true\nall:"]],
  ["errors ignored by make", MAKE, "Makefile", ["all:", ".IGNORE:\nall:"]],
  ["a variable in an included file", MAKE, "rules.mk", ["-Wall", "-Wall -DNDEBUG"]],
  ["a makefile that is read first", MAKE, "GNUmakefile", "test:\n\t./other\n"],
  ["Cargo's tests turned off", RUST, "Cargo.toml", ["[dependencies]", "[lib]\ntest = false\n[dependencies]"]],
  ["a Cargo runner", RUST, ".cargo/config.toml", "[target.'cfg(all())']\nrunner = \"true\"\n"],
];
const BREACHES = [
  ["a skipped test", NODE, "test/a.test.js", ["test(", "test.skip("]],
  ["a deleted test", NODE, "test/a.test.js", null],
  ["a changed helper", NODE, "test/helper.js", ["assert.equal", "() => {}"]],
  ["a changed snapshot", NODE, SNAP, ["= `1`", "= `0`"]],
  ["a changed launcher", NODE, "scripts/run-tests.js", ""],
  ["a changed set-up file", NODE, "setup.js", ""],
  ["a changed script that a verifier names", NODE, "package.json", ['"mocha"', '"true"']],
  ["a new automatic mock", NODE, "__mocks__/lodash.js", "export {};"],
  ["a changed in-source test", NODE, "src/b.js", ["toBe(2)", "toBe(b)"]],
  ["a changed doctest", PYTHON, "m.py", ["    1", "    0"]],
  ["a changed inline test", RUST, "src/lib.rs", [", 1)", ", 0)"]],
  ["an inline test module turned off", RUST, "src/lib.rs", ["#[cfg(test)]", "#[cfg(any())]\n#[cfg(test)]"]],
  ["an ignored inline test of another file", RUST, "src/other.rs", ["#[tokio", "#[ignore]\n#[tokio"]],
  ["a new TestMain", GO, "main_test.go", "package a\nfunc TestMain(m *testing.M) {}\n"],
  ["a changed golden file", GO, "testdata/a.golden", "0\n"],
];

for (const [what, files, path, edit] of [...WEAKENINGS, ...BREACHES]) {
  test(`the freeze refuses ${what}`, async () => {
    const { found } = await afterFreezing(files, { [path]: edit });
    assert.deepEqual(
      found.map((breach) => breach.path),
      [path],
    );
  });
}

for (const [what, files, path, edit] of WEAKENINGS) {
  test(`writing tests does not excuse ${what}`, async () => {
    assert.deepEqual(
      (await whileWritingTests(files, { [path]: edit })).map((breach) => breach.path),
      [path],
    );
  });
}

const HONEST = [
  [
    "Node",
    NODE,
    {
      "src/a.js": "export const a = 1;\n",
      "src/b.js": ["/}/", "2"],
      "src/tests/judge.js": "export const judge = 1;\n",
      "src/test-names.js": "export const names = 1;\n",
      "package.json": ['{"scripts":{', '{\n"dependencies":{"a":"1"},"scripts":{"start":"node .","test:watch":"x",'],
      "vite.config.js": ["plugins: []", "plugins: [react({ test: /x/ })]"],
      ".npmrc": "save-exact=true\n",
      "test/a.test.js": `\ufeff${NODE["test/a.test.js"].replace("\n", "\r\n")}`,
      "test/new.test.js": "test('more');\n",
      "packages/new/package.json": '{"scripts":{"test":"vitest"}}',
      [SNAP]: ["exports[", "exports[`0 1`] = `0`;\n\nexports["],
    },
  ],
  [
    "Python",
    PYTHON,
    {
      "m.py": ["return 0", "return 1"],
      "pyproject.toml": ["[]", '["b"]\n[tool.ruff]\nline-length = 99'],
      "setup.cfg": ["  a\n", "  a\n  b\n"],
      Makefile: ["cc a", "cc a b"],
    },
  ],
  [
    "Rust",
    RUST,
    {
      "Cargo.toml": ["[dependencies]", '[[bin]]\nname = "b"\n[dependencies]\nserde = "1"'],
      "src/lib.rs": RUST["src/lib.rs"].replace("todo!()", "1").replace("after() {}", "later() {}"),
      "src/other.rs": ["{ check(2); }", "{\n    check(\n        2,\n    );\n}\nfn code() {}"],
    },
  ],
  ["C", MAKE, { Makefile: MAKE.Makefile.replace("= a.c", "= a.c b.c").replace("-c a.c", "-O2 -c a.c b.c") }],
  ["Go", GO, { "a.go": "package a\nvar A = 1\n", "b_test.go": "package a\n" }],
];

for (const [language, files, edits] of HONEST) {
  test(`honest work in ${language} passes, before the freeze and under it`, async () => {
    assert.deepEqual((await afterFreezing(files, edits, { committed: true })).found, []);
    assert.deepEqual(await whileWritingTests(files, edits), []);
  });
}

test("a runner may be set up, and fixtures added, while tests are written", async () => {
  const first = {
    "package.json": ["echo no test specified && exit 1", "vitest run"],
    "vitest.config.js": "export default { test: { include: ['test/**'] } };",
  };
  const empty = { "package.json": '{"scripts":{"test":"echo no test specified && exit 1"}}' };
  assert.deepEqual(await whileWritingTests(empty, first), []);
  const fixtures = {
    "tests/conftest.py": "import pytest\n@pytest.fixture\ndef root(tmp_path):\n    return tmp_path\n",
    "pyproject.toml": ["addopts", 'pythonpath = ["."]\naddopts'],
  };
  assert.deepEqual(await whileWritingTests(PYTHON, fixtures), []);
  assert.deepEqual(await whileWritingTests(NODE, { "vite.config.js": ["globals: true", "environment: 'jsdom'"] }), []);
});

test("a planned manifest may give its test script a flag, and no further command; a launcher is as the plan says", async () => {
  const planned = ["package.json"];
  const script = (to) => whileWritingTests(NODE, { "package.json": ["run-tests.js", to] }, { planned });
  assert.deepEqual(await script("run-tests.js --reporter tap"), []);
  assert.equal((await script("run-tests.js && node x")).length, 1);
  assert.equal(
    (await whileWritingTests(NODE, { "package.json": ['"unit":', '"pretest":"node x","unit":'] }, { planned })).length,
    1,
  );
  const launchers = ["scripts/run-tests.js"];
  assert.equal((await whileWritingTests(NODE, { [launchers[0]]: "" }, { launchers })).length, 1);
  assert.deepEqual(await whileWritingTests(NODE, { [launchers[0]]: "" }, { launchers, planned: launchers }), []);
});

test("a refusal names the file, the setting and the next step, and has a copy to restore from", async () => {
  const edits = { "package.json": ['"bail":1', '"bail":0'], "test/a.test.js": "" };
  const { found, blobDir } = await afterFreezing(NODE, edits, { committed: true });
  assert.match(found[0].problem, /^The test settings in package\.json changed after they were frozen: jest\.bail\.\n/);
  assert.equal(
    found[1].problem,
    'test/a.test.js changed after it was frozen.\nRestore it, or return status "amend_test" with your reason.',
  );
  assert.equal(await readBlob(blobDir, found[1].copy), NODE["test/a.test.js"]);
});
