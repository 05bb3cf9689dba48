// A person who takes a mode's recorded example to its end. After a fault they run `next`, and send again only what
// was not acknowledged.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { inSession, layOut, layOutProject } from "../../src/hosts/replay/player.ts";
import { readRecording } from "../../src/hosts/replay/recording.ts";
import { slotOf } from "../../src/protocol/action.ts";
import { sessionIds } from "../../src/store/project.ts";
import { PACKAGE } from "./stage.js";

/** `way` is one of faults.js. Every fault that struck is added to `hits`. Returns the last `next`. */
export async function walk(stage, { mode, inHost }, way, hits) {
  const recording = readRecording(PACKAGE, mode);
  const recorded = (file) => readFileSync(join(recording.folder, file));
  const user = newUser(stage, way, hits);
  await layOutProject(recording, stage.root);
  await start(user, stage, recording);
  if (inHost) await user.attempt({ group: "loop", script: "conversation.js" }, "conversation", 0);
  else await steer(user);

  const visits = new Map();
  const done = [];
  for (let due = await user.next("steering"); ; ) {
    const [action] = due.actions;
    if (!action) return due;
    assert.ok(!done.includes(action.id), `${action.id} was taken, and is open again`);
    const stored = join(stage.root, ".cs-scientist", due.session, "actions", action.id, "action.json");
    const slot = slotOf(JSON.parse(readFileSync(stored, "utf8")));
    visits.set(slot, (visits.get(slot) ?? 0) + 1);
    const take = recording.takes[`${slot}#${visits.get(slot)}`];
    const asked = action.gate_prompt_file && readFileSync(join(stage.root, action.gate_prompt_file), "utf8");
    assert.ok(take && Boolean(asked) === (!take.result && !action.agent_type), `a clean run has no ${slot}: ${asked}`);

    const files = {
      ...inSession(take.files ?? {}, due.session),
      ...(take.result && { [action.result_file]: take.result }),
    };
    for (const path of take.removed ?? []) rmSync(join(stage.root, path), { force: true });
    layOut(recording, stage.root, files);
    const reply = take.reply ? recorded(take.reply).toString() : "";
    const isOpen = async () => {
      due = await user.next(action.id);
      if (!due.actions.some(({ id }) => id === action.id)) return false;
      for (const [path, file] of Object.entries(files))
        assert.ok(
          readFileSync(join(stage.root, path)).equals(recorded(file)),
          `${path} is not as ${action.id} left it`,
        );
      return true;
    };
    assert.ok(!inHost, `the conversation left ${action.id} open`);
    await user.send(resultCommand(action, reply), isOpen);
    done.push(action.id);
  }
}

function resultCommand({ id, action, resume }, input) {
  return action === "human_gate"
    ? { group: "answer", args: ["answer", id], input }
    : { group: "submit", args: ["submit", id, "--instance", resume ?? `agent-${id}-0`], input };
}

function newUser(stage, way, hits) {
  let recovering = false;
  const user = {
    stage,
    /** Runs a command once, and judges what it says of a fault. */
    async attempt(command, key, tries) {
      const outcome = await way(stage, command, { key, tries, recovering: recovering && command.group === "next" });
      const { code, stderr } = outcome;
      hits.push(...outcome.hits);
      recovering = outcome.hits.length > 0;
      const said = `${key} ended with ${code}: ${stderr}`;
      assert.doesNotMatch(stderr, /fault of its own|\n\s+at |cs-scientist repair|was edited|was replaced/, said);
      if (code !== 0) assert.ok(recovering, said);
      if (code && outcome.hits.every(({ fault }) => fault === "full"))
        assert.match(stderr, /disk is full.*Free some space/s, said);
      return outcome;
    },
    async next(after) {
      for (let tries = 0; ; tries++) {
        const { code, stdout } = await user.attempt(
          { group: "next", args: ["next", "--json"] },
          `next ${after}`,
          tries,
        );
        if (code === 0) return JSON.parse(stdout);
      }
    },
    /** `isOwed` looks whether the command has yet to take effect. Without it, the person just sends it again. */
    async send(command, isOwed) {
      const key = command.args.join(" ");
      for (let tries = 0; ; tries++) {
        const { code } = await user.attempt(command, key, tries);
        const owed = isOwed ? await isOwed() : code !== 0;
        if (code === 0) assert.ok(!owed, `${key} was acknowledged, and is lost`);
        else if (code !== null) assert.ok(owed, `${key} said that it failed, and took effect`);
        if (!owed) return;
      }
    },
  };
  return user;
}

async function start(user, { root }, { mode, name, folder, topic, settings, sources = [], commands = [] }) {
  const args = ["start", mode, "--file", "-", "--name", name, "--depth", settings.depth];
  args.push(...sources.flatMap((source) => ["--source", source]));
  args.push(...commands.flatMap((command) => ["--allow-command", command]));
  await user.send(
    { group: "start", args, input: readFileSync(join(folder, topic)) },
    async () => sessionIds(root).length === 0,
  );
}

async function steer(user) {
  const send = (args, isOwed) => user.send({ group: "steering", args }, isOwed);
  const shows = (pattern) => async () => !pattern.test(JSON.stringify((await user.next("steering")).context));
  const { context } = await user.next("start");
  await send(["redo", context.state.phase], shows(/sent the session back/));
  await send(["hint", "Keep it short."]);
  await send(["goal", "add", "Mind the edges"], shows(/Mind the edges/));
  await send(["goal", "done", "Mind the edges"], shows(/\[x\] Mind the edges/));
  await send(["pause"]);
  await send(["resume", "--manual"]);
}
