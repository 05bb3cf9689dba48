import { lintFile, scriptsAt } from "../extras/workflow/files.ts";
import { badInput, EXIT } from "../protocol/fault.ts";
import { plural } from "../protocol/text.ts";
import { print } from "./output.ts";

export function workflowCommand(verb: string, paths: string[], options: { json?: boolean; strict?: boolean }): number {
  if (verb !== "lint") throw badInput(`"${verb}" is not a workflow command. Use: cs-scientist workflow lint PATH...`);
  const files = scriptsAt(paths);
  const findings = files.flatMap((file) => lintFile(file).map((finding) => ({ file, ...finding })));
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const warnings = findings.length - errors;
  const ok = (options.strict ? findings.length : errors) === 0;
  const lines = findings.map(
    ({ file, line, column, severity, rule, message }) => `${file}:${line}:${column}: ${severity} ${rule}: ${message}`,
  );
  const total = `${plural(files.length, "file")}: ${plural(errors, "error")}, ${plural(warnings, "warning")}.`;
  print(options, { ok, files, errors, warnings, findings }, [...lines, total].join("\n"));
  return ok ? EXIT.done : EXIT.refused;
}
