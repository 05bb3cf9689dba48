// node --import tsx test/released/pin-commands.js: pins the calls, keys and flags that have no pin yet, and changes no other.
import { existsSync, writeFileSync } from "node:fs";
import { listFlags, makeCalls, PINS, readPins } from "./calls.js";

const { calls, flags } = existsSync(PINS) ? readPins() : { calls: {}, flags: {} };
for (const [name, found] of Object.entries(await makeCalls())) {
  calls[name] ??= found;
  for (const [path, types] of Object.entries(found.json)) calls[name].json[path] ??= types;
}
for (const [command, found] of Object.entries(listFlags())) {
  flags[command] = [...new Set([...(flags[command] ?? []), ...found])];
}
writeFileSync(PINS, `${JSON.stringify({ calls, flags }, null, 1)}\n`);
console.log(`${PINS} pins ${Object.keys(calls).length} calls. Read the diff: it is a promise.`);
