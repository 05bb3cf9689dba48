import assert from "node:assert/strict";
import { test } from "node:test";
import { hashOf } from "../../src/protocol/hash.ts";

test("a text hashes as the bytes of its file do", () => {
  for (const text of ["", "a\r\nb\r\r\n\r", "café ÿ", "用\r\n😀", "half \ud83d", "\udc00 half", "\uFEFFa\0b"]) {
    assert.equal(hashOf(text), hashOf(Buffer.from(text)), JSON.stringify(text));
    assert.equal(hashOf(text), hashOf(new TextEncoder().encode(text)), JSON.stringify(text));
  }
});

test("the hash is SHA-256, whatever the line ends", () => {
  assert.equal(hashOf("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  assert.equal(hashOf("a\r\nb"), hashOf("a\nb"));
  assert.notEqual(hashOf("a\rb"), hashOf("a\nb"));
});
