import assert from "node:assert/strict";
import { test } from "node:test";
import { isAllowed, restrictionOf } from "../../../src/evidence/sources/address.ts";

// Nothing here opens a connection.
const KINDS = {
  loopback: "127.0.0.1 127.255.255.254 ::1 ::ffff:127.0.0.1 ::ffff:7f00:1 64:ff9b::7f00:1",
  private: "10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 100.64.0.1 fc00::1 fd12::1 ::ffff:10.1.2.3 64:ff9b::a00:1",
  "link-local": "169.254.0.1 169.254.255.255 fe80::1 fe80::1%eth0 ::ffff:a9fe:1",
  reserved:
    "0.0.0.0 0.1.2.3 :: 224.0.0.1 255.255.255.255 198.18.0.1 ff02::1 fec0::1 2002:7f00:1:: 2001::1 ::7f00:1 nonsense",
};

test("every address that is not public is named by its kind, however it is embedded", () => {
  for (const [kind, addresses] of Object.entries(KINDS))
    for (const address of addresses.split(" ")) assert.equal(restrictionOf(address), kind, address);
});

test("public addresses pass, right up to the edges of the private ranges", () => {
  for (const address of "11.0.0.0 172.15.255.255 172.32.0.0 100.128.0.0 169.255.0.0 2606:4700::1 64:ff9b::b00:1".split(
    " ",
  ))
    assert.equal(restrictionOf(address), null, address);
});

test("an allowed host covers that host alone, and one port if it names one", () => {
  for (const [url, entry, expected] of [
    ["http://wiki.test:8080/a", "WIKI.test", true],
    ["https://wiki.test./", "wiki.test:443", true],
    ["http://wiki.test/", "http://wiki.test:80/", true],
    ["http://[::1]:81/", "::1", true],
    ["http://bücher.test/", "bücher.test", true],
    ["http://wiki.test:81/", "wiki.test:80", false],
    ["http://a.wiki.test/", "wiki.test", false],
    ["http://wiki.test.other.test/", "wiki.test", false],
    ["http://127.0.0.1/", "localhost", false],
    ["http://wiki.test/", "", false],
    ["http://wiki.test/", "*", false],
  ])
    assert.equal(isAllowed(new URL(url), [entry]), expected, `${url} with ${entry}`);
});
