import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { COMMANDS } from "../../src/cli/commands.ts";
import { plainCall } from "../../src/cli/plain-call.ts";
import { runProgram } from "../../src/cli/program.ts";

const nameOf = ({ usage }) => usage.split(" ")[0];
const named = (name) => COMMANDS.find((command) => nameOf(command) === name);

test("the lines of the cycle need no commander", () => {
  assert.deepEqual(plainCall(named("next"), ["--session", "x", "--json"]), [{ session: "x", json: true }]);
  assert.deepEqual(plainCall(named("submit"), ["a7", "--instance-lost"]), ["a7", { instanceLost: true }]);
  assert.deepEqual(plainCall(named("status"), []), [{}]);
});

test("a plain call gets what commander would have given it", async () => {
  const others = ["a7", "two words", "help", "", "-", "--", "-1", "-V", "--help", "--version", "--session=x"];
  const lines = COMMANDS.map((command) => {
    const flags = command.flags().map(({ spelling }) => spelling.split(" ")[0]);
    const word = fc.oneof(fc.constantFrom(...flags), fc.constant("x"), fc.constantFrom(...others));
    return fc.tuple(fc.constant(command), fc.array(word, { maxLength: 4 }));
  });
  let compared = 0;
  for (const [command, words] of fc.sample(fc.oneof(...lines), { seed: 9, numRuns: 4000 })) {
    const call = plainCall(command, words);
    if (!call) continue;
    let given;
    const run = async (...args) => {
      given = args.slice(0, -1);
      return 0;
    };
    await runProgram([{ ...command, run }], [nameOf(command), ...words]);
    assert.deepEqual(call, given, `${nameOf(command)} ${words.join(" ")}`);
    compared++;
  }
  assert.ok(compared > 200, `${compared}`);
});
