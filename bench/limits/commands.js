import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { dueActions } from "../../src/engine/actions.ts";
import { LIMITS } from "../../src/protocol/settings.ts";
import { devSession } from "../../test/modes/dev-session.js";
import { CONFIG, capped, exited } from "./capped.js";
import { filled, SHAPES } from "./shapes.js";
import { assertEnded, TREE } from "./tree.js";

const key = "output_bytes";
const limit = LIMITS[key];
const CUT = /\[\.\.\. \d+ bytes cut \.\.\.\]/;
/** Room for the mark of a cut, and for the words around the output. */
const SLACK = 1024;

export const commands = {
  past: [
    { key: "command_seconds", what: "Command whose children ignore SIGTERM (limit 2 s)", run: outlast },
    { key, what: "Output one byte over", run: () => overflow(`head -c ${limit - 3} /dev/zero | tr '\\0' x; echo END`) },
    {
      key,
      what: "Output of 1 GB",
      most: { cpu: 6, mib: 384 },
      run: () => overflow("yes 'a line of output' | head -c 1000000000; echo END"),
    },
    { key, what: "Output without end (time limit 2 s)", most: { cpu: 4, mib: 384 }, run: () => outlast("yes more") },
  ],
  within: [
    ["one huge line", (bytes) => filled(bytes, SHAPES["one huge line"])],
    ["tiny lines", (bytes) => filled(bytes, SHAPES["tiny lines"])],
    ["TAP of 130,000 tests", tap],
  ].map(([shape, make]) => ({
    key,
    limit,
    what: `Output, ${shape}`,
    async run(bytes) {
      const text = make(bytes);
      const { run, session, output } = await runBaseline("cat output.txt", {}, { "output.txt": text });
      assert.ok(session.read(output) === text, "The kept output differs.");
      return { "`next`": exited(run, 0, /invoke_agent/) };
    },
  })),
};

function tap(bytes) {
  const count = Math.floor(bytes / 128) - 1;
  const line = (_, at) => `ok ${at + 1} - case ${at + 1} `.padEnd(127, "x");
  return `TAP version 13\n${Array.from({ length: count }, line).join("\n")}\n1..${count}\n`.padEnd(bytes, "\n");
}

/** Has `next` run `script` as a dev session's verifier. */
async function runBaseline(script, limits, files) {
  const session = await devSession({
    command: "sh verify.sh",
    files: { ...files, "verify.sh": script, [CONFIG]: JSON.stringify({ limits }) },
  });
  await session.go("brief.baseline");
  const folder = session.file(`actions/${dueActions(session.state())[0].id}`);
  const run = exited(await capped(session, ["next", "--json"]), 0);
  const output = `${folder}/${readdirSync(join(session.root, folder)).find((name) => name.startsWith("output-"))}`;
  assert.ok(statSync(join(session.root, output)).size <= limit + SLACK, "Too much output is on disk.");
  return { run, session, output };
}

async function overflow(script) {
  const { run, session, output } = await runBaseline(script);
  const kept = session.read(output);
  assert.ok(CUT.test(kept) && kept.endsWith("END\n"), "The cut is not marked, or the end is lost.");
  return exited(run, 0, /invoke_agent/);
}

async function outlast(last = "wait") {
  const { run, session } = await runBaseline(`${TREE}\n${last}`, { command_seconds: 2 });
  assertEnded(session);
  const asked = session.question();
  // This is the text that a worker's prompt gets.
  const shown = session.failure();
  assert.ok(Buffer.byteLength(shown) <= 32 * 1024 + SLACK, "A prompt would get over 32 KB.");
  assert.equal(CUT.test(shown), last !== "wait");
  session.write("verify.sh", "true");
  await session.answer("retry");
  exited(await capped(session, ["next", "--json"]), 0, /invoke_agent/);
  assert.ok(/raise\s+limits\.command_seconds/.test(asked), "It does not say how to raise the limit.");
  return run;
}
