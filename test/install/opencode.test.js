import assert from "node:assert/strict";
import { test } from "node:test";
import { PROMPT_SKILLS, RUNTIME_COMMANDS } from "../../src/hosts/conversation/command-names.ts";
import { parsePage } from "../../src/install/frontmatter.ts";
import { opencode } from "../../src/install/opencode.ts";
import { readSource } from "../../src/install/source.ts";
import { ROLES } from "../../src/protocol/roles.ts";
import { SKILLS } from "../../src/runtime/jobs/job.ts";

const WINDOWS = {
  platform: "win32",
  env: {},
  home: "C:\\Users\\Zoë O'Neil",
  node: "C:\\Program Files\\nodejs\\node.exe",
  stateDir: "C:\\Users\\Zoë O'Neil\\state",
};

const render = (source) => new Map(opencode.render(source, WINDOWS).map(({ path, content }) => [path, `${content}`]));

test("each role keeps its prompt and gets only its own tools, and a skill becomes a command in opencode's terms", () => {
  const source = readSource();
  const skill = { name: "extra", fields: { description: "A: b", "allowed-tools": ["Read"] }, body: "Do it." };
  const files = render({ ...source, skills: [...source.skills, skill] });
  const page = (path) => parsePage(files.get(path), path);
  for (const { name, body } of source.agents) assert.equal(page(`agents/${name}.md`).body, body);
  assert.equal([...files.keys()].filter((path) => path.startsWith("agents/")).length, Object.keys(ROLES).length);
  assert.deepEqual(page("agents/cs-scientist-critic.md").fields.permission, { "*": "deny" });
  assert.deepEqual(page("commands/extra.md"), { fields: { description: "A: b" }, body: "Do it." });
  for (const name of Object.keys(RUNTIME_COMMANDS)) assert.match(page(`commands/${name}.md`).body, /did not load/);
});

test("on Windows the plugin holds native paths, and is written last", () => {
  assert.equal(opencode.configDir(WINDOWS), "C:\\Users\\Zoë O'Neil\\.config\\opencode");
  assert.equal(
    opencode.configDir({ ...WINDOWS, env: { XDG_CONFIG_HOME: "D:/my config/" } }),
    "D:\\my config\\opencode",
  );
  const files = render(readSource());
  const [path, plugin] = [...files].at(-1);
  assert.equal(path, "plugins/cs-scientist.js");
  for (const named of ["C:\\Users\\Zoë O'Neil\\.config\\opencode\\cs-scientist\\bin", WINDOWS.stateDir]) {
    assert.ok(plugin.includes(JSON.stringify(named)), named);
  }
  assert.ok(files.has("cs-scientist/bin/cs-scientist.cmd"));
  assert.ok(![...files.keys()].some((name) => name.includes("\\")));
});

test("every skill is known to the hooks, and none holds anything that opencode would run, inline or fill in", () => {
  const { skills } = readSource();
  const known = [...Object.keys(RUNTIME_COMMANDS), ...PROMPT_SKILLS];
  assert.deepEqual(skills.map(({ name }) => name).toSorted(), known.toSorted());
  for (const name of SKILLS) assert.ok(PROMPT_SKILLS.includes(name), name);
  const files = render(readSource());
  for (const name of known)
    assert.deepEqual(
      files.get(`commands/${name}.md`).match(/\$(?:\d+|ARGUMENTS)|!`|(?<![\w`])@\S/g),
      ["$999999999"],
      name,
    );
});
