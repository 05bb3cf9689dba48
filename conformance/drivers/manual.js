// The manual cycle through the real command line. Nothing stands between its agent and the files or the shell.
import { makeWorld } from "../../test/hosts/support/world.js";
import { command, joinWorld } from "./shared.js";

export function manual(t) {
  const { world, cli } = joinWorld(makeWorld(t, { hosts: [] }));
  const next = async (run) => {
    const { code, stdout, stderr } = await run.cli(["next", "--json"]);
    run.output.push(stderr);
    return code === 0 ? JSON.parse(stdout).actions[0] : undefined;
  };
  return {
    world,
    cli,
    lacks: {
      relay: "No relay: the caller hands over the prompts, and is taken at its word.",
      driver: "No host or run drives: the command line is how the caller works.",
    },
    async step(run, { calls, work, instance }) {
      let due = await next(run);
      for (let left = calls; left > 0 && due?.action === "invoke_agent"; left--) {
        const { files, shell, reply } = work(run.read(due.task_prompt_file));
        for (const [path, content] of Object.entries(files)) run.write(path, content);
        for (const line of shell) {
          const { code, stdout, stderr } = await world.run("bash", ["-c", line], { cwd: run.root });
          run.tools.push({ input: line, text: stdout + stderr, refused: code !== 0 });
        }
        const id = instance ?? due.resume ?? `agent-${due.id}`;
        await command(run, ["submit", due.id, "--instance", id], { input: reply });
        due = await next(run);
      }
    },
    async answer(run, text) {
      await command(run, ["answer", run.question().id], { input: text });
      await next(run);
    },
  };
}
