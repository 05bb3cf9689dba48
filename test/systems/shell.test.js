import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { runCommand } from "../../src/evidence/command.ts";
import { commandLine, commandShell, shellArguments } from "../../src/evidence/shell.ts";
import { toolsFor } from "../../src/hosts/claude/tools.ts";
import { allowSearches } from "../../src/hosts/conversation/rules/allow-searches.ts";
import { plainLauncher } from "../../src/hosts/conversation/rules/allow-snapshots.ts";
import { protectTheRecord } from "../../src/hosts/conversation/rules/protect-the-record.ts";
import { reserveSteering } from "../../src/hosts/conversation/rules/reserve-steering.ts";
import { parseOwnLine, SNAPSHOT_LINE } from "../../src/hosts/own-lines.ts";
import { newProject } from "../support/project.js";

const shellOn = (platform, env, files) => commandShell({ platform, env }, (file) => files.includes(file));

test("a command that needs bash works when the runtime runs it, as it did for the worker", async () => {
  const { root, read } = newProject({ activate: "export WHERE=venv" });
  const options = { cwd: root, outputFile: join(root, "out"), timeoutMs: 60_000, maxBytes: 1000 };
  const { exitCode } = await runCommand('source ./activate && [[ -n "$WHERE" ]] && echo $WHERE-{1,2}', options);
  assert.deepEqual([exitCode, read("out")], [0, "venv-1 venv-2\n"]);
});

test("the shell is the user's bash or zsh, and bash for any other", () => {
  const files = ["/bin/zsh", "/opt/bin/bash", "/opt/bin/fish"];
  assert.equal(shellOn("darwin", { SHELL: "/bin/zsh", PATH: "/opt/bin" }, files).program, "/bin/zsh");
  assert.equal(shellOn("darwin", { SHELL: "/opt/bin/fish", PATH: "/opt/bin" }, files).program, "/opt/bin/bash");
  assert.equal(shellOn("linux", { PATH: ":." }, ["bash"]).program, "/bin/sh");
});

test("on Windows the runtime and its workers use Git Bash, or PowerShell where there is none", () => {
  const PATH = String.raw`C:\Windows\System32;D:\Git\cmd;C:\PowerShell`;
  const [wsl, pwsh] = [String.raw`C:\Windows\System32\bash.exe`, String.raw`C:\PowerShell\pwsh.exe`];
  const [git, bash, own] = [String.raw`D:\Git\cmd\git.exe`, String.raw`D:\Git\bin\bash.exe`, String.raw`E:\bash.exe`];
  const found = (files, env) => {
    const shell = shellOn("win32", { PATH, ...env }, files);
    return [shell.program, ...toolsFor(["shell"], shell)];
  };
  assert.deepEqual(found([wsl, pwsh, git, bash]), [bash, "Bash"]);
  assert.deepEqual(found([git, bash, own], { CLAUDE_CODE_GIT_BASH_PATH: own }), [own, "Bash"]);
  assert.deepEqual(found([wsl, pwsh]), [pwsh, "PowerShell"]);
  assert.deepEqual(found([wsl]), ["powershell.exe", "PowerShell"]);
});

for (const shell of [
  { syntax: "posix", program: "bash" },
  { syntax: "posix", program: "zsh" },
  { syntax: "powershell", program: "pwsh" },
]) {
  const skip = spawnSync(shell.program, ["--version"]).error && "It is not installed.";
  test(`in ${shell.program}, words arrive as they are and the exit code comes back`, { skip }, () => {
    const run = (line) => spawnSync(shell.program, shellArguments(shell, line), { encoding: "utf8" });
    const words = ["it's", "Moore’s; exit 9", "https://example.org/?a=1&b=%PATH%", "$HOME `n", String.raw`C:\a b`];
    const script = "console.log(JSON.stringify(process.argv.slice(1))); process.exit(3)";
    const { status, stdout } = run(commandLine([process.execPath, "-e", script, ...words], shell.syntax));
    assert.deepEqual([status, JSON.parse(stdout)], [3, words]);
    assert.match(run(`${plainLauncher("win32")} --version`).stdout, /\d+\.\d+\.\d+/);
    assert.equal(run("echo fine # a comment").status, 0);
    assert.notEqual(run("no-such-program").status, 0);
  });
}

test("a quote that ends a word in PowerShell makes no snapshot or search", () => {
  const snapshot = (word) => parseOwnLine(SNAPSHOT_LINE, `cs-scientist snapshot ${word}`, "s")?.location;
  const search = (word) => allowSearches({ role: "cs-scientist-dev" }, `grep -rn ${word} src`);
  for (const word of ["'a’; echo b; ‘c'", '"a”; echo b; “c"'])
    assert.deepEqual([snapshot(word), search(word)], [undefined, null]);
  assert.equal(snapshot('"Moore’s law.pdf"'), "Moore’s law.pdf");
  assert.equal(search('"Moore’s"').kind, "pass");
});

test("the guard knows the record and the steering commands in Windows' spellings", () => {
  const session = { place: { root: "/project", id: "s" }, host: { stateDir: String.raw`C:\Users\Me\state` } };
  const judge = (command) => {
    const call = { kind: "shell", command };
    return (reserveSteering(call) ?? protectTheRecord(session, call))?.kind;
  };
  for (const command of [
    String.raw`& 'C:\npm\CS-Scientist.ps1' answer a3 go`,
    String.raw`Remove-Item .CS-Scientist\s\journal.jsonl`,
    String.raw`Remove-Item c:\users\me\state\projects`,
    "rm -r /c/Users/Me/state/projects",
  ])
    assert.equal(judge(command), "deny", command);
  assert.equal(judge(String.raw`Get-Content .cs-scientist\s\sources\a.txt`), undefined);
});
