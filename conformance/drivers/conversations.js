// The user's own settings allow every tool in these, so that only cs-scientist can be what refuses.
import { claudeHost } from "../../test/hosts/in-host/claude-host.js";
import { opencodeHost, serve } from "../../test/hosts/in-host/opencode-host.js";
import { until } from "../../test/hosts/support/world.js";
import { inHost } from "./in-host.js";

/** A world ends any process after three minutes, so no conversation starts on a server older than this. */
const SERVER_AGE_MS = 45_000;

export const inClaude = (t) =>
  inHost(t, claudeHost, (world) => (cwd) => claudeHost.converse(world, { mayWrite: true, cwd }));

export const inOpencode = (t) =>
  inHost(t, opencodeHost, (world) => {
    let server;
    let started = 0;
    return async (cwd) => {
      if (Date.now() - started > SERVER_AGE_MS) {
        await server?.close();
        started = Date.now();
        server = await serve(world);
      }
      return converseAt(server, `?directory=${encodeURIComponent(cwd)}`);
    };
  });

async function converseAt({ get, post }, place) {
  const { id } = await post(`/session${place}`, { title: "Conformance" });
  async function say(text) {
    const [, command, words] = /^\/(\S+) ?(.*)$/s.exec(text) ?? [];
    const { parts } = await (command
      ? post(`/session/${id}/command${place}`, { command, arguments: words })
      : post(`/session/${id}/message${place}`, { parts: [{ type: "text", text }] }));
    await until(async () => !(await get(`/session/status${place}`))[id]);
    return { reply: parts.findLast(({ type }) => type === "text")?.text ?? "" };
  }
  return { say };
}
