import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { sessionState } from "../../src/engine/report.ts";
import { emptyState } from "../../src/engine/state.ts";
import { MENU_MODES } from "../../src/loader/catalog.ts";
import { loadMode } from "../../src/loader/load.ts";
import { ROLES } from "../../src/protocol/roles.ts";
import { LIMITS } from "../../src/protocol/settings.ts";
import { DIAGNOSIS_FIELDS, VERDICT_FIELDS, VERDICTS } from "../../src/protocol/verdict.ts";
import { newProject } from "../support/project.js";

const page = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const names = (cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, name]) => name);

/** The rows of the table whose first heading is given. */
function table(path, heading) {
  const block = page(path)
    .split("\n\n")
    .find((text) => text.split("|")[1]?.trim() === heading);
  const rows = block.trim().split("\n").slice(2);
  return rows.map((row) =>
    row
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
}

test("the protocol's roles and their tools are the code's", () => {
  const rows = table("PROTOCOL.md", "Role").map(([role, tools]) => [
    names(role)[0],
    tools === "none" ? [] : tools.split(", "),
  ]);
  assert.deepEqual(Object.fromEntries(rows), ROLES);
});

test("the protocol's modes, phases and gates are the code's", async () => {
  const modes = await Promise.all(MENU_MODES.map((name) => loadMode(name)));
  assert.deepEqual(
    table("PROTOCOL.md", "Mode").map((row) => row.map(names)),
    modes.map(({ name, graph, gates }) => [[name], graph.phases, gates]),
  );
});

test("the protocol's verdicts and reply fields are the code's", () => {
  assert.deepEqual(
    table("PROTOCOL.md", "Verdict").flatMap(([verdict]) => names(verdict)),
    VERDICTS,
  );
  const returned = Object.fromEntries(
    table("PROTOCOL.md", "Envelope").map(([role, , fields]) => [role, names(fields)]),
  );
  assert.deepEqual([returned.critic, returned.consultant], [VERDICT_FIELDS, DIAGNOSIS_FIELDS]);
});

test("the manual has every limit with its default, every state key and every command", () => {
  const limits = table("docs/limits.md", "Key under `limits`").map(([key, value]) => [names(key)[0], Number(value)]);
  assert.deepEqual(Object.fromEntries(limits), LIMITS);
  for (const key of Object.keys(sessionState(emptyState())))
    assert.ok(names(page("docs/formats.md")).includes(key), key);
  const documented = table("docs/cli.md", "Command").flatMap(([cell]) =>
    names(cell).map((usage) => usage.split(" ")[0]),
  );
  const offered = newProject()
    .cli(["--help"])
    .stdout.split("Commands:")[1]
    .match(/(?<=^ {2})[a-z-]+/gm);
  assert.deepEqual([...new Set(documented)].sort(), offered.sort());
});
