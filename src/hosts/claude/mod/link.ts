// The mod's way to the runtime. A mod has no Node, so each request is one run of the hook's program.
import { BINDINGS, bindingName } from "../../conversation/binding-name.ts";
import type { Link } from "../../conversation/serve.ts";
import type { Decision, HostEvent, Order } from "../../conversation/vocabulary.ts";
import type { HookPaths } from "../hooks-config.ts";
import type { ModRequest, Payload } from "../payload.ts";
import type { Engine } from "./engine.ts";

/** The installer defines this above the bundle. */
declare const INSTALLED: HookPaths;

/** The most that Claude Code allows. */
const TIMEOUT_MS = 600_000;

export function isBound($: Engine, conversation: string): Promise<boolean> {
  return $.fs.exists(`${INSTALLED.stateDir}/${BINDINGS}/${bindingName("claude", conversation)}`);
}

export function linkTo($: Engine, conversation: string): Link & { decide(event: HostEvent): Promise<Decision> } {
  return {
    take: () => request<Order[] | null>($, conversation, { kind: "take" }),
    report: (id, report) => request($, conversation, { kind: "report", id, report }),
    decide: (event) => request($, conversation, { kind: "decide", event }),
  };
}

async function request<Reply>($: Engine, conversation: string, mod_request: ModRequest): Promise<Reply> {
  const payload: Payload = {
    hook_event_name: "Mod",
    session_id: conversation,
    cwd: await $.session.cwd(),
    permission_mode: (await $.state.get({ plugin: "engine", key: "mode" })).value,
    mod_request,
  };
  // Version managers delete old Nodes.
  const node = (await $.fs.exists(INSTALLED.node)) ? INSTALLED.node : "node";
  const { exitCode, stdout, stderr } = await $.process.run([node, INSTALLED.hook, INSTALLED.stateDir], {
    stdin: JSON.stringify(payload),
    env: await $.process.hookEnv(),
    timeoutMs: TIMEOUT_MS,
  });
  if (exitCode !== 0) throw new Error(/^\w*Error.*/m.exec(stderr)?.[0] ?? stderr.trim().slice(-500));
  return JSON.parse(stdout);
}
