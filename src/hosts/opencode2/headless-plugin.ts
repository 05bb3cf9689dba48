import { AGENT, PLUGIN_GUARD } from "../opencode/headless-plugin.ts";

/**
 * opencode 2's plugin for one call. It runs in a server whose output nobody sees, so it reports in the file that
 * CS_SCIENTIST_EVENTS names. The agent is defined last: without it opencode refuses to run, so it never runs unguarded.
 */
export const PLUGIN = String.raw`${PLUGIN_GUARD}
import { homedir } from "node:os";

const PATH = "path";
const tell = (event) => fs.appendFileSync(process.env.CS_SCIENTIST_EVENTS, JSON.stringify(event) + "\n");
const permissions = call.permissions.map((name) => (name === "bash" ? "shell" : name));
const tools = permissions.flatMap((name) => (name === "edit" ? ["edit", "write", "patch"] : name));
const matches = (pattern, text) =>
  new RegExp("^" + pattern.replace(/[^\w*?]/g, "\\$&").replaceAll("*", ".*").replaceAll("?", ".") + "$", "s").test(text);

async function setup(ctx) {
  const { directory } = ctx.location;
  const locate = (name) => resolve(directory, name.replace(/^~(?=$|[\\/])/, homedir));

  await ctx.session.hook("prompt", async ({ sessionID, prompt }) => {
    // opencode creates a session that it does not have, and continues one in the folder where that began.
    const empty = call.resume && !(await ctx.session.context({ sessionID })).some(({ type }) => type === "assistant");
    if (empty || !among(call.roots, directory)) {
      tell({ type: "lost" });
      throw new Error("This is not the session to continue.");
    }
    // This plugin is loaded last, so this and the next hook undo what the user's own have added.
    if (clean) Object.assign(prompt, { text: call.handoff, files: [] });
  });
  const narrow = (request) => {
    for (const name of Object.keys(request.tools)) if (!tools.includes(name)) delete request.tools[name];
  };
  await ctx.session.hook("context", (request) => {
    narrow(request);
    if (clean) request.system.splice(0, Infinity, { type: "text", text: call.rolePrompt });
  });
  await ctx.session.hook("compaction", narrow);

  await ctx.tool.hook("execute.before", ({ tool, input }) => {
    if (!tools.includes(tool)) throw new Error("You do not have the tool " + tool + ".");
    judgeTool(tool, input, locate);
    // The run would end before a command in the background.
    delete input.background;
  });
  await ctx.tool.hook("execute.after", (done) => {
    if (done.tool !== "grep" || done.status !== "completed") return;
    const texts = [done.result.content].flat().map((part) => part.text ?? part);
    done.result = { ...done.result, content: withoutSecrets(texts.join("\n")) };
  });
  // The user's rules stay, less their prompts: starting the run answers a blanket one, and any about what the
  // action may edit or run. No blanket rule undoes a narrow one, such as opencode's own about .env files.
  await ctx.permission.hook("evaluate", async (asked) => {
    if (asked.effect === "deny") return;
    const { data } = await ctx.agent.get({ agentID: "${AGENT}" });
    const rules = data.permissions.filter(({ action, resource }) => resource !== "*" && matches(action, asked.action));
    const asks = (name) => rules.findLast(({ resource }) => matches(resource, name))?.effect === "ask";
    asked.effect = !["edit", "shell"].includes(asked.action) && asked.resources.some(asks) ? "deny" : "allow";
  });

  await ctx.session.hook("retry", ({ error, attempt, decision }) => {
    // It counts the attempt that is to come.
    if (decision.retry) tell({ type: "retry", attempt: attempt - 1, error, next: Date.now() + decision.delay });
  });
  await ctx.mcp.transform((servers) => {
    for (const [name] of servers.list()) servers.remove(name);
  });
  await ctx.agent.transform((agents) =>
    agents.update("${AGENT}", (agent) => {
      const blanket = (effect) => (action) => ({ action, resource: "*", effect });
      const narrowRules = agent.permissions.filter(({ resource }) => resource !== "*");
      agent.permissions = [blanket("deny")("*"), ...permissions.map(blanket("allow")), ...narrowRules];
      Object.assign(agent, { mode: "primary", system: call.rolePrompt });
    }),
  );
  tell({ type: "ready" });
}

export default { id: "${AGENT}", setup };
`;
