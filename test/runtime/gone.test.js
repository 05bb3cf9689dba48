import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { drive } from "../../src/hosts/headless/loop.ts";
import { writeWhole } from "../../src/store/files.ts";
import { sessionStateFile } from "../../src/store/user-state.ts";
import { devSession } from "../modes/dev-session.js";
import { newProject, open } from "../support/project.js";
import { QUESTION, researchAgent, SOURCE_FOLDER, SOURCES } from "../support/research-agent.js";

function repository(files = { "README.md": "A project.\n" }) {
  const project = newProject(files);
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const options = { cwd: project.root, env: { ...project.env, PATH: process.env.PATH }, stdio: "pipe" };
  const git = (...args) => execFileSync("git", [...identity, ...args], options);
  git("init");
  git("add", ".");
  git("commit", "-m", "Start");
  return { ...project, git };
}

test("each command says that a session which git clean removed existed, what it was, and what to do", async () => {
  const session = await open({ project: repository() });
  await session.step();
  session.git("clean", "-fd");
  const verifies = [["verify"], ["verify", "--session", "pack"], ["verify", session.file("")]];
  for (const args of [
    ...verifies,
    ["status"],
    ["list"],
    ["resume"],
    ["next"],
    ["submit", "a2"],
    ["status", "--session", "pack"],
  ]) {
    const { stdout, stderr } = session.cli(args);
    assert.match(
      stdout + stderr,
      /pack_learn_\d+ existed here.* a learn session on ".+", active in \w+, last seen \d{4}-.*git clean.*repair --session pack/s,
      args.join(" "),
    );
  }
  assert.equal(session.cli(["list", "--json"]).json().sessions[0].status, "missing");
  assert.equal(session.has(".cs-scientist"), false);
});

test("verify fails a project with a removed session beside a sound one, until that is given up", async () => {
  const project = newProject();
  const [gone] = [await open({ project }), await open({ project, name: "other" })];
  project.remove(gone.file(""));
  const { code, stdout } = project.cli(["verify"]);
  assert.equal(code, 1);
  assert.match(stdout, /other_learn_\d+: verified.*pack_learn_\d+ existed here and has been removed/s);
  assert.equal(project.cli(["verify", "--session", "other"]).code, 0);
  assert.equal(project.cli(["abort", "--session", gone.place.id]).code, 0);
  assert.equal(project.cli(["verify"]).code, 0);
});

test("repair restores a removed session, which then goes on to its end and verifies", async () => {
  const learn = await open({ project: repository() });
  await learn.step();
  await learn.step();
  learn.git("clean", "-fdx");
  assert.match(learn.cli(["repair"]).stdout, /is restored from its copy/);
  assert.equal((await learn.due()).gate_id, "ARTIFACT_CHANGED");
  await learn.answer("restore");
  await learn.runTo();

  const dev = await devSession({ project: repository() });
  await dev.go("green");
  dev.git("clean", "-fd", ".cs-scientist");
  assert.equal(dev.cli(["repair"]).code, 0);
  await dev.go();
  for (const session of [learn, dev]) {
    assert.equal(session.state().status, "completed");
    assert.equal(session.cli(["verify"]).code, 0);
    assert.equal(existsSync(sessionStateFile(session.place, "backup")), false);
  }
});

test("a restored session has its sources", async () => {
  const request = { mode: "research", topic: QUESTION, sources: [SOURCE_FOLDER], agent: researchAgent() };
  const session = await open({ project: repository(SOURCES), ...request });
  await session.step();
  session.remove(".cs-scientist");
  session.cli(["repair"]);
  assert.ok(Object.keys(session.state().sources).length > 0);
  assert.equal(session.cli(["verify"]).code, 0);
});

test("repair brings back the steps that a checkout took from a committed session", async () => {
  const session = await open({ project: repository() });
  session.git("add", ".");
  session.git("commit", "-m", "Keep the session");
  await session.step();
  const { seq } = session.state();
  session.git("checkout", ".");
  assert.match(session.cli(["status"]).stderr, /To bring the later lines back/);
  assert.equal(session.cli(["repair"]).code, 0);
  assert.ok(session.state().seq > seq);
  assert.equal(session.cli(["verify"]).code, 0);
});

test("a new session takes another name than a stashed one, which comes back whole", async () => {
  const project = repository();
  const first = await open({ project, mode: "dev" });
  project.git("stash", "-u");
  const second = await open({ project, mode: "dev" });
  assert.notEqual(second.place.id, first.place.id);
  assert.equal(project.cli(["status", "--json"]).json().session, second.place.id);
  project.git("stash", "pop");
  assert.equal((await first.due()).id, "a1");
  assert.doesNotMatch(project.cli(["list"]).stdout, /missing/);
});

test("a finished or given-up session that was deleted is mentioned only when asked for, and copies of files stay", async () => {
  const finished = await open();
  await finished.runTo();
  const givenUp = await open({ project: finished, name: "other" });
  const copy = sessionStateFile(givenUp.place, "copies/notes.md");
  writeWhole(copy, "Mine.");
  finished.remove(".cs-scientist");
  assert.match(finished.cli(["abort"]).stdout, /other_learn_\d+ was deleted, and is now given up/);
  assert.deepEqual(finished.cli(["list", "--json"]).json().sessions, []);
  assert.match(finished.cli(["status"]).stderr, /There is no session in .* has been deleted\. Start one/);
  assert.match(finished.cli(["status", "--session", "pack"]).stderr, /existed here.*completed/);
  assert.ok(existsSync(copy));
});

test("a headless run whose session is removed under it says so", async () => {
  const driver = { kind: "headless", host: "test", token: "run", scope: "run", pid: process.pid };
  const session = await open({ driver });
  const callAgent = async () => {
    session.remove(".cs-scientist");
    return { text: "Done.", instance: "one" };
  };
  const cycle = { place: session.place, driver, callAgent, report() {}, signal: new AbortController().signal };
  await assert.rejects(drive(cycle), /existed here.*repair --session/s);
});
