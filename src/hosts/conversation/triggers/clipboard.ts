import { spawn } from "node:child_process";
import { tmpdir } from "node:os";
import { badInput, errorCode, refused } from "../../../protocol/fault.ts";
import { orNull } from "../../../protocol/or-null.ts";
import { decodeText, oneLine } from "../../../protocol/text.ts";

type Reading = { bytes: Buffer } | { failure: string } | "absent" | "hung";

const POWERSHELL = [
  "powershell.exe",
  "-NoProfile",
  "-NonInteractive",
  "-Command",
  "[Console]::OutputEncoding = New-Object Text.UTF8Encoding $false; [Console]::Out.Write([string](Get-Clipboard -Raw))",
];
const WAYLAND = ["wl-paste", "--no-newline", "--type", "text"];
const X11 = [
  ["xclip", "-selection", "clipboard", "-out"],
  ["xsel", "--clipboard", "--output"],
];

/** How wl-paste and xclip fail when there is no text to give. */
const NO_TEXT = /nothing is copied|no selection|no suitable type|not available|no owner/i;
const INSTEAD = "type +ask QUESTION";

/** The clipboard's text as its program gives it. Reading stops soon after `limit` bytes, enough to refuse any size. */
export async function readClipboard(
  limit: number,
  { platform = process.platform, env = process.env, seconds = 5 } = {},
): Promise<Buffer> {
  const commands = commandsFor(platform, env);
  // pbpaste's encoding follows the locale, which a program started from the Dock lacks.
  const locale = platform === "darwin" ? { LC_ALL: "en_US.UTF-8" } : {};
  const failures: string[] = [];
  for (const command of commands) {
    const reading = await read(command, { ...env, ...locale }, limit, seconds);
    if (reading === "absent") continue;
    if (reading === "hung") {
      throw refused(
        `${command[0]} did not give the clipboard within ${seconds} s. Copy the text again, or ${INSTEAD}.`,
      );
    }
    if ("bytes" in reading && decodeText(reading.bytes).trim()) return reading.bytes;
    if ("bytes" in reading || NO_TEXT.test(reading.failure)) {
      throw badInput(
        `No question was just saved, and the clipboard is empty or holds no text. Copy one, or ${INSTEAD}.`,
      );
    }
    failures.push(`${command[0]}: ${reading.failure}`);
  }
  if (failures.length > 0)
    throw refused(`The clipboard could not be read (${failures.join("; ")}). Instead, ${INSTEAD}.`);
  const names = commands.map(([name]) => name).join(", ");
  throw refused(
    `No question was just saved, and no clipboard program is on PATH (${names}). Install one, or ${INSTEAD}.`,
  );
}

function commandsFor(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): string[][] {
  if (platform === "darwin") return [["pbpaste"]];
  if (platform === "win32") return [POWERSHELL];
  return [
    ...(env.WAYLAND_DISPLAY ? [WAYLAND, ...X11] : [...X11, WAYLAND]),
    ...(env.WSL_DISTRO_NAME ? [POWERSHELL] : []),
  ];
}

function read([name = "", ...args]: string[], env: NodeJS.ProcessEnv, limit: number, seconds: number) {
  return new Promise<Reading>((resolve) => {
    const detached = process.platform !== "win32";
    // Windows looks for a program in the working folder first, so that must not be the project.
    const child = spawn(name, args, {
      env,
      cwd: tmpdir(),
      detached,
      windowsHide: true,
      stdio: ["ignore", "pipe", "pipe"],
    });
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = "";
    const timer = setTimeout(() => cutShort("hung"), seconds * 1000);
    function finish(reading: Reading): void {
      clearTimeout(timer);
      resolve(reading);
    }
    function cutShort(reading: Reading): void {
      // It may have ended by itself.
      orNull(() => child.pid && process.kill(detached ? -child.pid : child.pid, "SIGKILL"));
      child.stdout.destroy();
      child.stderr.destroy();
      finish(reading);
    }
    child.on("error", (error) => finish(errorCode(error) === "ENOENT" ? "absent" : { failure: error.message }));
    child.on("close", (code, signal) => {
      const failure = oneLine(stderr, 200) || `ended with ${code ?? signal}`;
      finish(code === 0 ? { bytes: Buffer.concat(chunks) } : { failure });
    });
    child.stderr?.on("data", (chunk: Buffer) => {
      stderr = (stderr + chunk).slice(0, 1000);
    });
    child.stdout?.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) cutShort({ bytes: Buffer.concat(chunks) });
    });
  });
}
