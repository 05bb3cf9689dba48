import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { listFlags, makeCalls, readPins } from "./calls.js";
import { breaches, shapeOf } from "./shape.js";

const ADD = "Add it to test/released/calls.js, then run: node --import tsx test/released/pin-commands.js";
const DOCS = new URL("../../docs/", import.meta.url);
const pins = readPins();
const flags = listFlags();
const manual = readFileSync(new URL("cli.md", DOCS), "utf8");
const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [];

/** The rows of the manual's table of commands. */
const rows = [...manual.split("\n## ")[0].matchAll(/^\| (`.*?) \| (.*) \|$/gm)].map(([row, first]) => ({
  commands: [...first.matchAll(/`([a-z][a-z-]*)[^`]*`/g)].map(([, command]) => command),
  named: flagsIn(row),
}));

test("every pinned call keeps its exit code, and each key of its JSON with its type", async () => {
  const found = await makeCalls();
  assert.deepEqual(Object.keys(found).sort(), Object.keys(pins.calls).sort(), ADD);
  const broken = Object.entries(pins.calls).flatMap(([name, { exit, json }]) => {
    const code = found[name].exit === exit ? [] : [`exited ${exit} and exits ${found[name].exit}`];
    return [...code, ...breaches(json, found[name].json)].map((breach) => `${name}: ${breach}`);
  });
  assert.deepEqual(broken, []);
});

test("every command is in the manual, and has a pinned success and a pinned failure", () => {
  assert.deepEqual(rows.flatMap(({ commands }) => commands).sort(), Object.keys(flags).sort());
  for (const command of Object.keys(flags)) {
    const exits = Object.entries(pins.calls).flatMap(([name, { exit }]) =>
      name.split(/[ :]/)[0] === command ? exit : [],
    );
    assert.ok(exits.includes(0), `${command} has no pinned success. ${ADD}`);
    assert.ok(exits.some(Boolean), `${command} has no pinned failure. ${ADD}`);
  }
});

test("every flag that was released or is documented exists", () => {
  const mustHave = (commands, named, where) => {
    const missing = named.filter((flag) => !commands.some((command) => flags[command]?.includes(flag)));
    assert.deepEqual(missing, [], `${where} names a flag that ${commands} does not have`);
  };
  for (const [command, named] of Object.entries(pins.flags)) mustHave([command], named, "A release");
  for (const { commands, named } of rows) mustHave(commands, named, "cli.md");
  mustHave(Object.keys(flags), flagsIn(manual), "cli.md");
  for (const page of readdirSync(DOCS).filter((name) => name.endsWith(".md"))) {
    const text = readFileSync(new URL(page, DOCS), "utf8");
    for (const [, command, rest] of text.matchAll(/(?<![/\w])cs-scientist ([a-z-]+)([^`\n#]*)/g)) {
      if (command in flags) mustHave([command], flagsIn(rest.replace(/".*?"/g, "")), page);
    }
  }
});

test("a key may be added, and may not be removed or change its type", () => {
  const after = (value) => breaches(shapeOf({ id: "a", rows: [{ n: 1 }] }), shapeOf(value));
  assert.deepEqual(after({ id: "b", more: 1, rows: [{ n: 2, more: null }] }), []);
  assert.deepEqual(after({ rows: [{ n: 1 }] }), ["$.id is gone"]);
  assert.deepEqual(after({ id: "a", rows: [{ n: 1 }, { n: null }] }), ["$.rows[].n was number and is null|number"]);
});
