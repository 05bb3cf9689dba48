import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const root = new URL("../", import.meta.url);
const pages = ["", "docs/"].flatMap((folder) =>
  readdirSync(new URL(folder, root))
    .filter((name) => name.endsWith(".md"))
    .map((name) => folder + name),
);
const prose = (url) => readFileSync(url, "utf8").replace(/^```[\s\S]*?^```/gm, "");

/** As GitHub names them. */
function anchorsOf(url) {
  return [...prose(url).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function resolves(link, page) {
  const url = new URL(link, new URL(page, root));
  return existsSync(url) && (!url.hash || anchorsOf(url).includes(decodeURIComponent(url.hash.slice(1))));
}

test("every relative link and anchor in the manual resolves", () => {
  const links = pages.flatMap((page) => {
    const text = prose(new URL(page, root)).replace(/`[^`\n]*`/g, "");
    return [...text.matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)].map(([, link]) => ({ page, link }));
  });
  assert.ok(links.length > pages.length);
  assert.deepEqual(
    links.filter(({ link, page }) => !resolves(link, page)),
    [],
  );
});

test("every file and folder that the map of the repository names exists", () => {
  const text = prose(new URL("docs/architecture.md", root));
  const paths = text.match(/(?<=`)(?:src|test|scripts|bench|stress|conformance|templates|skills|agents)\/[^` ]*(?=`)/g);
  assert.deepEqual(
    paths.filter((path) => !/NAME|HOST/.test(path) && !existsSync(new URL(path, root))),
    [],
  );
});
