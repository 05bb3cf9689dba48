// A conversation with no host: events go straight to the relay rules, over the real runtime in a temporary project.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { isBound } from "../../src/hosts/relay/binding.ts";
import { decide } from "../../src/hosts/relay/decide.ts";
import { peek } from "../../src/store/load.ts";
import { sessionIds } from "../../src/store/project.ts";
import { userStateDir } from "../../src/store/user-state.ts";
import { learnAgent } from "../support/learn-agent.js";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "cs-relay-")));
process.env.XDG_STATE_HOME = join(scratch, "state");
process.env.XDG_CONFIG_HOME = join(scratch, "config");
process.env.CS_SCIENTIST_NO_VIEW = "1";
after(() => rmSync(scratch, { recursive: true, force: true }));
let serial = 0;

export function makeProject(config) {
  const root = join(scratch, `prójèct ${++serial}`);
  mkdirSync(join(root, ".git"), { recursive: true });
  if (config) put(join(root, ".cs-scientist/config.json"), JSON.stringify(config));
  return root;
}

export function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

export function converse(root = makeProject(), { displayLimit = 9000, script, act = learnAgent(script) } = {}) {
  const host = { name: "claude", conversation: `c${++serial}`, cwd: root, stateDir: userStateDir(), displayLimit };
  const notices = [];
  async function send(event) {
    const ruling = await decide(host, event);
    notices.push(...ruling.notices);
    return ruling.decision;
  }
  const place = () => ({ root, id: sessionIds(root)[0] });
  const state = () => peek(place());
  const tool = (call, agent = null) => send({ kind: "tool", agent, call });

  /** Sends the agent that is due, as an obedient relay and its host would. */
  async function dispatch() {
    const { id, role, resume } = state().actions[0];
    const call = `call${++serial}`;
    const agent = { role, instance: resume ?? `instance${serial}` };
    const sent = await tool(
      resume ? { kind: "resume", call, instance: resume } : { kind: "dispatch", call, role, prompt: id },
    );
    assert.equal(sent.kind, resume ? "resume" : "dispatch", sent.reason);
    await send({ kind: "agent_started", agent });
    return { agent, call, prompt: sent.prompt };
  }

  async function finish({ agent, prompt }) {
    const { files, reply } = act(prompt);
    for (const [path, content] of Object.entries(files)) put(join(root, path), content);
    await send({ kind: "agent_finished", agent, reply });
  }

  return {
    root,
    host,
    notices,
    send,
    place,
    state,
    tool,
    dispatch,
    finish,
    isBound: () => isBound(host),
    command: (text) => send({ kind: "command", name: "cs-scientist", text }),
    type: (text) => send({ kind: "message", text }),
    stop: (working = [], lastMessage = "") => send({ kind: "stop", working, lastMessage }),
    async work(steps) {
      for (let step = 0; step < steps; step++) await finish(await dispatch());
    },
  };
}

export async function driving(root, options) {
  const talk = converse(root, options);
  const started = await talk.command("learn How do caches expire?");
  assert.equal(started.kind, "inform", started.text);
  return talk;
}

/** A conversation whose session asks "retry or abort", after three failed calls. */
export async function stuck(options) {
  const talk = await driving(undefined, options);
  for (let call = 0; call < 3; call++) {
    await talk.send({ kind: "agent_failed", instance: (await talk.dispatch()).agent.instance });
  }
  return talk;
}
