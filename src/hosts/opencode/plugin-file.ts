import { posix, win32 } from "node:path";
import { BINDINGS, bindingName } from "../conversation/binding-name.ts";
import { RUNTIME_COMMANDS } from "../conversation/command-names.ts";
import { NOT_SAVED } from "../conversation/triggers/forms.ts";
import { patternOf } from "../conversation/triggers/parse.ts";

export interface PluginPaths {
  /** The installed copy, which holds dist/ and bin/. Only the launcher in bin/ needs Node. */
  copy: string;
  stateDir: string;
  platform: NodeJS.Platform;
}

const CURE = "Run `cs-scientist install` in a terminal and restart opencode.";
const CLOSED = `cs-scientist is not installed whole, so this conversation's tools are closed. ${CURE}`;
const NOT_RUN = `cs-scientist is not installed whole, so that command did nothing. ${CURE}`;

/**
 * The text of plugins/cs-scientist.js. It goes past the loader, whose bytecode is V8's while opencode runs
 * JavaScriptCore. opencode skips a plugin that throws, so with the copy gone this file still guards bound conversations
 * and keeps a `+ask` from the model.
 */
export function pluginFile({ copy, stateDir, platform }: PluginPaths): string {
  const { join } = platform === "win32" ? win32 : posix;
  const binding = join(stateDir, BINDINGS, bindingName("opencode", "\0")).split("\0");
  return `// Written by \`cs-scientist install\`. \`cs-scientist uninstall\` removes it.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";

const programs = ${JSON.stringify(["opencode", "opencode2"].map((name) => join(copy, "dist", `${name}-main.cjs`)))};
const paths = ${JSON.stringify({ binDir: join(copy, "bin"), stateDir })};
const asks = new RegExp(${JSON.stringify(patternOf("ask"))}, "i");
const load = (program) => createRequire(program)(program);
const isBound = (sessionID) => existsSync(${JSON.stringify(binding)}.join(sessionID));
const [NOT_SAVED, CLOSED, NOT_RUN] = ${JSON.stringify([NOT_SAVED, CLOSED, NOT_RUN])};

// opencode 1
async function server(context) {
  try {
    return load(programs[0]).hooks(context, paths);
  } catch (cause) {
    return {
      async "chat.message"(_, { parts }) {
        if (!parts.some(({ text, synthetic }) => !synthetic && asks.test((text ?? "").replace(/^"/, "")))) return;
        await context.client.tui.showToast({ body: { message: NOT_SAVED, variant: "error" } }).catch(() => {});
        throw new Error(NOT_SAVED, { cause });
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
    const notRun = \`\${NOT_RUN} The cause: \${String(cause?.message).split("\\n")[0]}\`;
    const refuse = async (sessionID, description) => {
      await context.session.synthetic({ sessionID, text: "", description, resume: false });
      throw new Error(description);
    };
    await context.tool.hook("execute.before", async ({ sessionID }) => {
      for (let id = sessionID; id; id = (await context.session.get({ sessionID: id })).parentID)
        if (isBound(id)) throw new Error(CLOSED, { cause });
    });
    await context.session.hook("prompt", async ({ sessionID, prompt }) => {
      if (asks.test(prompt.text.replace(/^"/, ""))) await refuse(sessionID, NOT_SAVED);
      if (/^"?\\/cs-scientist(\\s|$)/.test(prompt.text)) await refuse(sessionID, notRun);
    });
    await context.command.transform((commands) => {
      for (const [name, description] of ${JSON.stringify(Object.entries(RUNTIME_COMMANDS))})
        commands.add({ name, description, execute: ({ sessionID }) => refuse(sessionID, notRun) });
    });
  }
}

export default { id: "cs-scientist", server, setup };
`;
}
