import { test } from "node:test";
import fc from "fast-check";
import { readOrRefuse } from "./parsers/kill-limit.js";
import { READERS } from "./parsers/readers.js";
import { damaged, soup } from "./parsers/text.js";
import { holds } from "./seeded.js";

for (const [name, { read, samples, words }] of Object.entries(READERS)) {
  test(`no text crashes the reader of ${name}`, (t) =>
    holds(
      t,
      150,
      fc.asyncProperty(fc.oneof(soup(words), damaged(samples, words)), async (text) => {
        await readOrRefuse(read, text);
      }),
    ));
}
