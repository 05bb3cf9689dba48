import { resolve } from "node:path";
import { badInput, EXIT } from "../protocol/fault.ts";
import { beginJob } from "../runtime/jobs/begin.ts";
import { checkJob } from "../runtime/jobs/check.ts";
import { savePage } from "../runtime/jobs/page.ts";
import { takeSource } from "../runtime/jobs/source.ts";
import { findRoot } from "../store/project.ts";
import { print } from "./output.ts";

type Options = { json?: boolean };

const USAGE = "Use: cs-scientist skill begin NAME [INPUT...] | source JOB PATH-OR-URL | check JOB | save JOB PATH";

export async function skillCommand(verb: string, name: string, rest: string[], options: Options): Promise<number> {
  const cwd = process.cwd();
  const root = findRoot(cwd);
  const [target = ""] = rest;
  if (verb === "begin") {
    const begun = await beginJob(root, cwd, name, rest);
    print(options, begun, begun.brief);
  } else if (verb === "check" && rest.length === 0) {
    return checkDraft(root, name, options);
  } else if (verb === "source" && rest.length === 1) {
    const { document, text } = await takeSource(root, name, target, cwd);
    print(options, document, text);
  } else if (verb === "save" && rest.length === 1) {
    await savePage(root, name, resolve(target));
    print(options, { job: name, file: resolve(target) }, `Saved ${target}.`);
  } else throw badInput(USAGE);
  return EXIT.done;
}

async function checkDraft(root: string, job: string, options: Options): Promise<number> {
  const checked = await checkJob(root, job);
  const document = { job, ...checked };
  if ("problems" in checked) {
    const again = `Correct that, then run again: cs-scientist skill check ${job}`;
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
