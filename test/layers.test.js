import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";
import { MODES } from "../src/protocol/settings.ts";

const LAYERS = [
  "cli",
  "install",
  "hosts",
  "viewer",
  "toolbox",
  "runtime",
  "store",
  "modes",
  "evidence",
  "engine",
  "protocol",
];
const source = new URL("../src/", import.meta.url);
const imports = readdirSync(source, { recursive: true })
  .map((name) => name.replaceAll("\\", "/"))
  .filter((name) => name.endsWith(".ts"))
  .flatMap((from) =>
    [...readFileSync(new URL(from, source), "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, target]) => ({
      from,
      to: target.startsWith(".") ? posix.join(posix.dirname(from), target) : target,
    })),
  );
const depth = (path) => LAYERS.indexOf(path.split("/")[0]);

test("imports point down the layers", () => {
  assert.deepEqual(
    imports.filter(({ from }) => depth(from) < 0),
    [],
  );
  assert.deepEqual(
    imports.filter(({ from, to }) => depth(to) >= 0 && depth(to) < depth(from)),
    [],
  );
});

test("no mode imports another", () => {
  const modeOf = (path) => MODES.find((mode) => path.startsWith(`modes/${mode}/`));
  assert.deepEqual(
    imports.filter(({ from, to }) => modeOf(from) && modeOf(to) && modeOf(from) !== modeOf(to)),
    [],
  );
});

test("the engine imports nothing of Node's", () => {
  assert.deepEqual(
    imports.filter(({ from, to }) => from.startsWith("engine/") && to.startsWith("node:")),
    [],
  );
});

test("a hook that changes nothing loads none of the code that writes prompts", () => {
  const loaded = new Set(["hosts/relay/decide.ts"]);
  for (const from of loaded) {
    const text = readFileSync(new URL(from, source), "utf8");
    for (const [, target] of text.matchAll(/^import (?!type )[^;]*? from "(\.[^"]+)"/gm))
      loaded.add(posix.join(posix.dirname(from), target));
  }
  assert.ok(loaded.has("store/load.ts") && !loaded.has("engine/prompts.ts"));
});
