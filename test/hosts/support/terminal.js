// A host's terminal UI under tmux, on a socket of its own.
//
//   const terminal = openTerminal(world, ["claude", "--permission-mode", "manual"]);
//   await terminal.waitFor(/for shortcuts/);
//   await terminal.type("/session-status");
//   await terminal.close();                                 // in a `finally`: the socket goes with the world
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { until } from "./world.js";

export const hasTmux = spawnSync("tmux", ["-V"]).status === 0;

/** Each look at the screen starts a process. */
const LOOK_EVERY_MS = 200;

export function openTerminal(world, command) {
  const options = { cwd: world.project, env: { ...world.env, TERM: "xterm-256color" }, encoding: "utf8" };
  const socket = ["-u", "-f", "/dev/null", "-S", join(world.dir, "tmux.sock")];
  const tmux = (...args) => execFileSync("tmux", [...socket, ...args], options);
  // Tall enough that nothing scrolls out of sight in a full-screen UI.
  tmux("new-session", "-d", "-x", "160", "-y", "400", ...command);

  const screen = () => tmux("capture-pane", "-p", "-J", "-S", "-").replace(/\s*\n/g, "\n");
  const waitFor = (pattern) =>
    until(() => pattern.test(screen()), pattern, LOOK_EVERY_MS).catch(() => {
      throw new Error(`${pattern} never appeared on this screen:\n${screen()}`);
    });
  const press = (...keys) => tmux("send-keys", ...keys);

  async function type(text) {
    const before = screen().split(text).length;
    press("-l", text);
    // An Enter that arrives with the text is taken for part of a paste.
    await until(() => screen().split(text).length > before, `"${text}" to be echoed`);
    press("Enter");
  }

  /** Sends text of several lines, which Claude Code shows as a placeholder. */
  async function paste(text) {
    tmux("set-buffer", "--", text);
    tmux("paste-buffer", "-p");
    await waitFor(/\[Pasted text #\d+/);
    press("Enter");
  }

  async function close() {
    // If the program has gone, the test's own error is the one to see.
    if (spawnSync("tmux", [...socket, "has-session"], options).status !== 0) return;
    const pid = Number(tmux("display-message", "-p", "#{pane_pid}"));
    process.kill(-pid, "SIGKILL");
    await until(() => spawnSync("tmux", [...socket, "has-session"], options).status !== 0, "tmux to end");
  }
  return { screen, waitFor, press, type, paste, close };
}
