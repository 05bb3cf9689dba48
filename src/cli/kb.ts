import { checkKnowledge, knowledgeCheckText } from "../extras/knowledge-check.ts";
import { badInput, EXIT } from "../protocol/fault.ts";
import { placeOf, type SessionOptions } from "./options.ts";
import { print } from "./output.ts";

export function kbCommand(verb: string, given: string | undefined, options: SessionOptions): number {
  if (verb !== "validate") throw badInput(`"${verb}" is not a kb command. Use: cs-scientist kb validate [PATH]`);
  if (given !== undefined && options.session !== undefined)
    throw badInput("Both a path and --session were given. Give one of them.");
  const check = checkKnowledge(given ?? placeOf(options), process.cwd());
  print(options, check, knowledgeCheckText(check));
  return check.findings.length > 0 ? EXIT.refused : EXIT.done;
}
