import { resolve } from "node:path";
import { print } from "../../cli/output.ts";
import { badInput, EXIT } from "../../protocol/fault.ts";
import { findRoot } from "../../store/project.ts";
import { begin, check, save } from "./cycle.ts";
import { type Job, openJob } from "./job.ts";

type Options = { json?: boolean };

const USAGE = "Use: cs-scientist skill begin NAME [INPUT...] | source JOB PATH-OR-URL | check JOB | save JOB PATH";

export async function skillCommand(verb: string, name: string, rest: string[], options: Options): Promise<number> {
  const cwd = process.cwd();
  const root = findRoot(cwd);
  const [target = ""] = rest;
  if (verb === "begin") {
    const begun = await begin(root, cwd, name, rest);
    print(options, begun, begun.brief);
  } else if (verb === "check" && rest.length === 0) {
    return checkDraft(openJob(root, name), options);
  } else if (verb === "source" && rest.length === 1) {
    const { document, text } = await (await import("./sources.ts")).takeSource(openJob(root, name), target, cwd);
    print(options, document, text);
  } else if (verb === "save" && rest.length === 1) {
    await save(openJob(root, name), resolve(target));
    print(options, { job: name, file: resolve(target) }, `Saved ${target}.`);
  } else throw badInput(USAGE);
  return EXIT.done;
}

async function checkDraft(job: Job, options: Options): Promise<number> {
  const checked = await check(job);
  const document = { job: job.id, ...checked };
  if ("problems" in checked) {
    const again = `Correct that, then run again: cs-scientist skill check ${job.id}`;
    print(
      options,
      document,
      ["The draft did not pass:", ...checked.problems.map((each) => `- ${each}`), again].join("\n"),
    );
    return EXIT.refused;
  }
  if ("further" in checked) print(options, document, checked.further);
  else {
    // No mark could end a page, which may hold any text.
    const start = "The page is all that follows this line, to the end of the output.";
    const lines = [`Checked, and kept as ${checked.file}`, ...checked.notes, start, "", checked.page.trimEnd()];
    print(options, document, lines.join("\n"));
  }
  return EXIT.done;
}
