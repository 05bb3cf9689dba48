import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { callOf } from "../../src/hosts/opencode/events.ts";

const pathsOf = (patchText) => callOf({ tool: "apply_patch", callID: "c" }, { patchText }, "/project").paths;

test("a patch that moves a file writes both names, with LF or CRLF", () => {
  for (const end of ["\n", "\r\n"]) {
    const patch = ["*** Begin Patch", "*** Update File: own.md", "*** Move to: other.md", "*** End Patch"].join(end);
    assert.deepEqual(pathsOf(patch), [resolve("/project/own.md"), resolve("/project/other.md")]);
  }
});

test("a path in a patch runs to the line feed, whatever other line ends it holds", () => {
  for (const end of ["\r", "\u2028", "\u2029"]) {
    assert.deepEqual(pathsOf(`*** Add File: own.md${end}/../other.md\n+text`), [resolve("/project/other.md")]);
  }
});
