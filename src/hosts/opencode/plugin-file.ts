import { posix, win32 } from "node:path";
import { BINDINGS, bindingName } from "../conversation/binding-name.ts";
import { NOT_SAVED } from "../conversation/triggers/forms.ts";
import { patternOf } from "../conversation/triggers/parse.ts";

export interface PluginPaths {
  /** The installed copy, which holds dist/ and bin/. Only the launcher in bin/ needs Node. */
  copy: string;
  stateDir: string;
  platform: NodeJS.Platform;
}

const BROKEN =
  "cs-scientist is not installed whole, so this conversation's tools are closed. " +
  "Run `cs-scientist install` in a terminal and restart opencode.";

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

const program = ${JSON.stringify(join(copy, "dist", "opencode-main.cjs"))};
const paths = ${JSON.stringify({ binDir: join(copy, "bin"), stateDir })};
const asks = new RegExp(${JSON.stringify(patternOf("ask"))}, "i");

async function server(context) {
  try {
    return createRequire(program)(program).hooks(context, paths);
  } catch (cause) {
    return {
      async "chat.message"(_, { parts }) {
        if (!parts.some(({ text, synthetic }) => !synthetic && asks.test((text ?? "").replace(/^"/, "")))) return;
        const message = ${JSON.stringify(NOT_SAVED)};
        await context.client.tui.showToast({ body: { message, variant: "error" } }).catch(() => {});
        throw new Error(message, { cause });
      },
      async "tool.execute.before"({ sessionID }) {
        if (!existsSync(${JSON.stringify(binding)}.join(sessionID))) return;
        throw new Error(${JSON.stringify(BROKEN)}, { cause });
      },
    };
  }
}

export default { id: "cs-scientist", server };
`;
}
