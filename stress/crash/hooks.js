// An agent call as Claude Code reports it to the built hook. No host runs: the payloads are written here.
import assert from "node:assert/strict";

/** At the third call that gives no result the runtime asks the person, by design. */
const MOST_LOST_CALLS = 2;

export async function bindConversation(stage) {
  const hook = { hook_event_name: "UserPromptExpansion", command_name: "cs-scientist:cs-scientist" };
  assert.match((await stage.run({ hook: { ...hook, command_args: "resume" } })).stdout, /Resumed/);
}

/** A host never sends an event again. When a call comes to nothing the relay stops, is nudged, and makes a new one. */
export async function callThroughHooks(user, { id, agent_type: role, resume }, reply, isOpen) {
  for (let lost = 0; ; lost++) {
    const send = async (name, fields) => {
      const command = { group: "hook", hook: { hook_event_name: name, ...fields } };
      const spared = lost >= MOST_LOST_CALLS;
      const { code, stdout } = await (spared ? user.stage.run(command) : user.attempt(command, `${name} ${id}`, 0));
      return code === 0 && !stdout.includes('"deny"');
    };
    const type = `cs-scientist:${role}`;
    const agent = { agent_id: resume ?? `agent-${id}-${lost}`, agent_type: type };
    const call = resume
      ? { tool_name: "SendMessage", tool_input: { to: resume } }
      : { tool_name: "Agent", tool_input: { subagent_type: type, prompt: id } };
    if (await send("PreToolUse", { ...call, tool_use_id: `call-${id}-${lost}` })) {
      // A start is reported twice, and either report is enough.
      if (!resume && !(await send("SubagentStart", agent))) {
        const tool_response = { agentId: agent.agent_id };
        await send("PostToolUse", { ...call, tool_use_id: `call-${id}-${lost}`, tool_response });
      }
      await send("SubagentStop", { ...agent, last_assistant_message: reply || "Done." });
    }
    if (!(await isOpen())) return;
    assert.ok(lost < MOST_LOST_CALLS, `${id} is still open after a call with no fault`);
    const { code, stdout, stderr } = await user.stage.run({ hook: { hook_event_name: "Stop" } });
    assert.match(stdout, /work due/, `the relay was not sent back to ${id}; the hook ended with ${code}: ${stderr}`);
  }
}
