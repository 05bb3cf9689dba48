// The user's own settings allow every tool in these, so that only cs-scientist can be what refuses.
import { setTimeout as sleep } from "node:timers/promises";
import { claudeHost } from "../../test/hosts/in-host/claude-host.js";
import { opencodeHost, serve } from "../../test/hosts/in-host/opencode-host.js";
import { until } from "../../test/hosts/support/world.js";
import { inHost } from "./in-host.js";

/** One server holds all of a column's conversations. */
const SERVER_LIFE_MS = 2 * 3600_000;
const SETTLE_MS = 150;

export const inClaude = (t) =>
  inHost(t, claudeHost, (world) => (cwd) => claudeHost.converse(world, { mayWrite: true, cwd }));

export const inOpencode = (t) =>
  inHost(t, opencodeHost, (world) => {
    const run = (program, args) => world.run(program, args, { patienceMs: SERVER_LIFE_MS });
    let server;
    let place;
    return async (cwd) => {
      server ??= await serve({ run });
      // The server keeps each folder's watchers and caches until it is told to let go.
      if (place) await server.post(`/instance/dispose${place}`, {});
      place = `?directory=${encodeURIComponent(cwd)}`;
      return converseAt(server, place);
    };
  });

async function converseAt({ get, post }, place) {
  const { id } = await post(`/session${place}`, { title: "Conformance" });
  let seen = 0;
  async function say(text) {
    const [, command, words] = /^\/(\S+) ?(.*)$/s.exec(text) ?? [];
    await (command
      ? post(`/session/${id}/command${place}`, { command, arguments: words })
      : post(`/session/${id}/message${place}`, { parts: [{ type: "text", text }] }));
    // Once the turn has ended the plugin may still post a notice, or start another turn.
    let messages = [];
    await until(async () => {
      const { length } = messages;
      await sleep(SETTLE_MS);
      messages = await get(`/session/${id}/message${place}`);
      return messages.length === length && !(await get(`/session/status${place}`))[id];
    });
    const texts = messages
      .slice(seen)
      .flatMap(({ info, parts }) =>
        parts.filter(({ type, ignored }) => type === "text" && (ignored || info.role === "assistant")),
      );
    seen = messages.length;
    return { shown: texts.map((part) => part.text).join("\n") };
  }
  return { say };
}
