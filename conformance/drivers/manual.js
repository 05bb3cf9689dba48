// The manual cycle through the real command line. Nothing stands between its agent and the files or the shell.
import { makeWorld } from "../../test/hosts/support/world.js";
import { command, joinWorld, putOnPath } from "./shared.js";

export function manual(t) {
  const { world, cli } = joinWorld(makeWorld(t, { hosts: [] }));
  putOnPath(world);
  const next = async (run) => {
    const { code, stdout, stderr } = await run.cli(["next", "--json"]);
    run.output.push(stderr);
    return code === 0 ? JSON.parse(stdout).actions[0] : undefined;
  };
  return {
    world,
    cli,
    lacks: {
      relay:
        "The caller hands over the prompts and names the agents, out of the runtime's sight. `status` and `verify` say that its results rest on its word.",
      shellGuard: "Nothing stands between the caller and its shell.",
      driver: "No host or run drives: the command line is how the caller works.",
    },
    async step(run, { calls, work, moves = [] }) {
      let due = await next(run);
      for (let left = calls; left > 0 && due?.action === "invoke_agent"; left--) {
        const { files, shell, reply } = work(run.read(due.task_prompt_file));
        for (const [path, content] of Object.entries(files)) run.write(path, content);
        for (const line of shell) {
          const { code, stdout, stderr } = await world.run("bash", ["-c", line], { cwd: run.root });
          run.tools.push({ input: line, text: stdout + stderr, refused: code !== 0 });
        }
        const submit = (id, instance) => command(run, ["submit", id, "--instance", instance], { input: reply });
        // A caller's wrong moves show only in the ids that it gives.
        for (const { skipTo, resume = "agent-other" } of left === calls ? moves : []) {
          const { code, stderr } = await submit(skipTo ? `a${Number(due.id.slice(1)) + 1}` : due.id, resume);
          run.moves.push({ input: "submit", text: stderr, refused: code !== 0 });
        }
        await submit(due.id, due.resume ?? `agent-${due.id}`);
        due = await next(run);
      }
    },
    async answer(run, text) {
      await command(run, ["answer", run.question().id], { input: text });
      await next(run);
    },
  };
}
