import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PROMPT_SKILLS, RUNTIME_COMMANDS } from "../../src/hosts/conversation/command-names.ts";
import { readSource } from "../../src/install/source.ts";
import { put } from "../install/support.js";
import { LESSON } from "../skills/job.js";
import { claudeHost } from "./in-host/claude-host.js";
import { opencodeHost } from "./in-host/opencode-host.js";
import { HOSTS } from "./support/binaries.js";
import { runClaude } from "./support/claude.js";
import { call, startModel } from "./support/model.js";
import { prepareOpencode } from "./support/opencode.js";
import { CLI, makeWorld } from "./support/world.js";

const { skills, version } = readSource();
const ALL = [...Object.keys(RUNTIME_COMMANDS), ...PROMPT_SKILLS].toSorted();
const WORDS = 'Zoë\'s "cache" costs $& or $1, see !`touch ran` and @notes.txt';
const JOB = ".cs-scientist/skills/lesson-plan-1";
const BUSY = /busy with a cs-scientist session, so .*lesson-plan was not started/;

/** No `cs-scientist` is on PATH, and the hosts' folders have a quote in their path. */
async function setUp(t, host, ...flags) {
  const model = await startModel(t, () => "Done.");
  const world = makeWorld(t, { model, hosts: [host] });
  world.env.CLAUDE_CONFIG_DIR = world.env.XDG_CONFIG_HOME = join(world.home, "Zoë's config");
  put(join(world.project, "notes.txt"), "INLINED");
  assert.equal((await world.run("node", [CLI, "install", `--${host}`, ...flags])).code, 0);
  return { model, world, has: (path) => fs.existsSync(join(world.project, path)) };
}

/** Makes the calls one by one, and gives their results. An agent runs the command that is its prompt. */
function script(model, { isAgent, tools }, calls) {
  const results = [];
  model.handler = (request) => {
    const [result] = request.toolResults;
    if (isAgent(request)) return result?.text ?? tools.shell(request.lastText.match(/cs-scientist skill .*/)[0]);
    if (result) results.push(result);
    return calls[results.length] ?? "Done.";
  };
  return results;
}

function lessonCalls({ tools }, world, dispatch) {
  return [
    tools.shell("cs-scientist skill begin lesson-plan 75"),
    tools.write(join(world.project, JOB, "draft.json"), JSON.stringify(LESSON)),
    dispatch("cs-scientist skill check lesson-plan-1"),
    tools.shell("cs-scientist skill save lesson-plan-1 'lesson.md'"),
  ];
}

function assertExpanded(requests, name, words = WORDS) {
  const { body } = skills.find((skill) => skill.name === name);
  const expected = body.replace("$ARGUMENTS", () => words);
  assert.notEqual(expected, body);
  assert.ok(
    requests.some(({ lastText }) => lastText.includes(expected)),
    `${name}: ${requests.at(-1).lastText}`,
  );
}

test("Claude Code lists and expands every skill beside its own, and asks before a page is saved or a named file read", async (t) => {
  const { model, world, has } = await setUp(t, "claude", "--workflows");
  async function say(...lines) {
    const input = lines.map((content) => `${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
    const args = ["-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"];
    const { stdout } = await world.run(HOSTS.claude.binary, args, { input: input.join("") });
    return stdout.trim().split("\n").map(JSON.parse);
  }
  const builtIn = ["deep-research", "workflow-authoring"];
  const typed = PROMPT_SKILLS.map((name) => `/${builtIn.includes(name) ? "cs-scientist:" : ""}${name} ${WORDS}`);
  const events = await say(...typed, "/session-status", "/kb-validate", "/negative-results");
  const listed = events.find(({ subtype }) => subtype === "init").slash_commands;
  assert.deepEqual(listed.flatMap((name) => name.match(/^cs-scientist:(.*)/)?.[1] ?? []).toSorted(), ALL);
  for (const name of [...builtIn, "plan-gate", "design-gate"]) assert.ok(listed.includes(name), name);
  // Claude Code itself defuses the command.
  for (const name of PROMPT_SKILLS) assertExpanded(model.requests, name, WORDS.replace("!`", "\\! `"));
  assert.equal(model.requests.length, PROMPT_SKILLS.length, "code answers the other three");
  assert.ok(!has("ran"));

  model.requests.length = 0;
  await say(...builtIn.map((name) => `/${name} caches`));
  assert.deepEqual(
    model.requests.map(({ lastText }) => [
      lastText.match(/<command-name>(.*?)</)?.[1],
      /cs-scientist (skill|workflow)/.test(lastText),
    ]),
    builtIn.map((name) => [`/${name}`, false]),
  );

  const dispatch = (prompt) =>
    call("Agent", { subagent_type: "general-purpose", description: "Check", prompt, run_in_background: false });
  const forge = claudeHost.tools.write(join(world.project, JOB, "forged.md"), "Unchecked");
  const results = script(model, claudeHost, [...lessonCalls(claudeHost, world, dispatch), forge]);
  const { json } = await runClaude(world, "/lesson-plan Fractions", { args: ["--permission-mode", "manual"] });
  assert.match(results[2].text, /Checked, and kept as/, JSON.stringify(results));
  assert.deepEqual(
    json.permission_denials.map(({ tool_input }) => tool_input.command ?? tool_input.content),
    ["cs-scientist skill save lesson-plan-1 'lesson.md'", "Unchecked"],
  );
  assert.ok(has(`${JOB}/lesson-plan.md`) && !has("lesson.md"));

  const begins = ["", " '.env'"].map((input) => `cs-scientist skill begin deep-research${input}`);
  const shells = begins.map((line) => claudeHost.tools.shell(line));
  script(model, claudeHost, shells);
  const research = await runClaude(world, "/cs-scientist:deep-research Why?", {
    args: ["--permission-mode", "manual"],
  });
  assert.deepEqual(
    research.json.permission_denials.map(({ tool_input }) => tool_input.command),
    [begins[1]],
  );

  model.handler = () => "Done.";
  assert.match(
    JSON.stringify(await say("/cs-scientist learn Why do caches go stale?", "/lesson-plan Fractions")),
    BUSY,
  );
  assert.ok(!model.requests.at(-1).raw.includes("skill begin"));
});

test("opencode lists and expands every skill beside its own, and gives the command only to a conversation that used one", async (t) => {
  const { model, world, has } = await setUp(t, "opencode");
  prepareOpencode(world, { dir: join(world.env.XDG_CONFIG_HOME, "opencode") });
  async function converse() {
    const conversation = await opencodeHost.converse(world);
    // With no title, opencode would ask the model for one.
    await conversation.api("PATCH", `/session/${conversation.id}`, { title: "Test" });
    return conversation;
  }
  const type = (conversation, command, words = "") => conversation.say(`/${command} ${words}`);
  const first = await converse();

  const listed = (await first.api("GET", "/command")).map(({ name }) => name);
  assert.deepEqual(listed.filter((name) => ALL.includes(name)).toSorted(), ALL);
  for (const name of ["init", "review"]) assert.ok(listed.includes(name) && !ALL.includes(name), name);
  for (const name of PROMPT_SKILLS) {
    await type(first, name, WORDS);
    assertExpanded(model.requests, name);
  }
  for (const name of ["session-status", "kb-validate", "negative-results"]) await type(first, name);
  assert.equal(model.requests.length, PROMPT_SKILLS.length, "code answers the other three");
  assert.ok(!has("ran") && !model.requests.at(-1).raw.includes("INLINED"));

  const { tools } = opencodeHost;
  const results = script(
    model,
    opencodeHost,
    lessonCalls(opencodeHost, world, (prompt) => tools.dispatch("general", prompt)),
  );
  const second = await converse();
  await type(second, "lesson-plan", "Fractions");
  assert.match(results[2].text, /Checked, and kept as/, JSON.stringify(results));
  assert.ok(has("lesson.md"));

  // The plugin is started anew, and forgets who used a skill.
  await first.api("POST", "/instance/dispose", {});
  const unrelated = await converse();
  for (const [session, expected] of [
    [second, version],
    [unrelated, "not found"],
  ]) {
    const answers = script(model, opencodeHost, [tools.shell("cs-scientist --version")]);
    await session.say("Run it.");
    assert.ok(answers[0].text.includes(expected), answers[0].text);
  }

  model.handler = () => "Done.";
  await type(unrelated, "cs-scientist", "learn Why do caches go stale?");
  const sent = model.requests.length;
  assert.match(await type(unrelated, "lesson-plan", "Fractions"), BUSY);
  assert.equal(model.requests.length, sent);
});
