import { posix, win32 } from "node:path";
import { BINDINGS, bindingName } from "../conversation/binding-name.ts";
import { RUNTIME_COMMANDS } from "../conversation/command-names.ts";
import { NOT_SAVED } from "../conversation/triggers/forms.ts";
import { patternOf } from "../conversation/triggers/parse.ts";
import { STUB_WORDS } from "./stub.ts";

export interface PluginPaths {
  /** The installed copy, which holds dist/ and bin/. Only the launcher in bin/ needs Node. */
  copy: string;
  stateDir: string;
  platform: NodeJS.Platform;
}

const CURE = "Run `cs-scientist install` in a terminal and restart opencode.";
const CLOSED = `cs-scientist is not installed whole, so this conversation's tools are closed. ${CURE}`;
const NOT_RUN = `cs-scientist is not installed whole, so this command does nothing. ${CURE}`;

/**
 * The text of plugins/cs-scientist.js. opencode skips a plugin that throws, so with the copy gone this file still
 * guards bound conversations and keeps a trigger or a command from the model.
 */
export function pluginFile({ copy, stateDir, platform }: PluginPaths): string {
  const { join } = platform === "win32" ? win32 : posix;
  const binding = join(stateDir, BINDINGS, bindingName("opencode", "\0")).split("\0");
  return `// Written by \`cs-scientist install\`. \`cs-scientist uninstall\` removes it.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";

const programs = ${JSON.stringify(["opencode", "opencode2"].map((name) => join(copy, "dist", `${name}.cjs`)))};
const paths = ${JSON.stringify({ binDir: join(copy, "bin"), stateDir })};
const asks = new RegExp(${JSON.stringify(patternOf(({ effect }) => effect === "ask"))}, "i");
const triggers = new RegExp(${JSON.stringify(patternOf(({ casual }) => !casual))}, "i");
const load = (program) => createRequire(program)(program);
const isBound = (sessionID) => existsSync(${JSON.stringify(binding)}.join(sessionID));
const [NOT_SAVED, CLOSED, NOT_RUN, STUB] = ${JSON.stringify([NOT_SAVED, CLOSED, NOT_RUN, STUB_WORDS])};
const commands = ${JSON.stringify(Object.keys(RUNTIME_COMMANDS))};

// \`opencode run\` hands its argument on in quotes.
function refusalOf(typed) {
  const text = typed.replace(/^"([^"]*)"?/, "$1");
  if (asks.test(text)) return NOT_SAVED;
  // An alias alone is an ordinary message.
  const isTrigger = triggers.test(text) && !/^\\w+$/.test(text.trim());
  return (isTrigger || text.startsWith(STUB) || commands.includes(/^\\s*\\/([\\w-]+)/.exec(text)?.[1])) && NOT_RUN;
}

// opencode 1
async function server(context) {
  // A headless run's agent has a guard of its own.
  if (process.env.CS_SCIENTIST_CALL) return {};
  try {
    return load(programs[0]).hooks(context, paths);
  } catch (cause) {
    return {
      async "chat.message"(_, { parts }) {
        const message = parts.map(({ text, synthetic }) => !synthetic && refusalOf(text ?? "")).find(Boolean);
        if (!message) return;
        await context.client.tui.showToast({ body: { message, variant: "error" } }).catch(() => {});
        throw new Error(message, { cause });
      },
      async "tool.execute.before"({ sessionID }) {
        if (isBound(sessionID)) throw new Error(CLOSED, { cause });
      },
    };
  }
}

// opencode 2. Version 1 calls this too, with no sessions.
async function setup(context) {
  if (!context.session) return;
  try {
    return await load(programs[1]).setup(context, paths);
  } catch (cause) {
    const { session } = context;
    const more = \`To restart opencode 2, run \\\`opencode service restart\\\`. The cause: \${cause?.message}\`.split("\\n")[0];
    await context.tool.hook("execute.before", async ({ sessionID }) => {
      for (let id = sessionID; id; id = (await session.get({ sessionID: id })).parentID)
        if (isBound(id)) throw new Error(CLOSED, { cause });
    });
    // A throw would tell the person nothing. So only a message's first word is kept, and its turn is ended.
    const refused = new Map();
    await session.hook("prompt", async (message) => {
      const { sessionID, prompt } = message;
      const words = refusalOf(prompt.text);
      if (!words) return;
      refused.set(sessionID, "due");
      message.prompt = { text: /[^\\s":：]+/.exec(prompt.text)[0] };
      await session.synthetic({ sessionID, text: "", description: \`\${words} \${more}\`, resume: false });
    });
    await session.hook("title", (request) => {
      if (refused.has(request.sessionID)) request.result = "";
    });
    await session.hook("context", async ({ sessionID }) => {
      if (refused.get(sessionID) !== "due") return;
      refused.set(sessionID, "done");
      await session.interrupt({ sessionID });
      await new Promise(() => {});
    });
  }
}

export default { id: "cs-scientist", server, setup };
`;
}
