import assert from "node:assert/strict";
import { test } from "node:test";
import { independentGroups, whyDependent } from "../../src/evidence/independence.ts";

let made = 0;
const prose = (length = 100) => Array.from({ length }, () => `w${made++}`).join(" ");
const source = (location, more) => ({
  id: location,
  location,
  finalUrl: null,
  authors: [],
  doi: null,
  title: "",
  text: prose(),
  ...more,
});
const why = (a, b, moreA, moreB) => whyDependent(source(a, moreA), source(b, moreB));

test("pages of one registrable domain count once, wherever the link began", () => {
  assert.equal(why("https://a.example.co.uk/x", "http://B.example.co.uk./y"), "both are from example.co.uk");
  assert.equal(why("https://one.co.uk/x", "https://two.co.uk/x"), null);
  assert.match(why("https://a.org/1", "https://b.org/2", { finalUrl: "https://b.org/1" }), /b\.org/);
  assert.match(why("https://web.archive.org/web/2020/https://b.org/1", "https://b.org/2"), /b\.org/);
  assert.match(why("http://127.0.0.1:1/a", "http://127.0.0.1:2/b"), /127\.0\.0\.1/);
  assert.match(why("https://b.org/1", "https://b.org/2", { authors: ["Alpha"] }, { authors: ["Beta"] }), /b\.org/);
});

test("on a shared host the owner decides", () => {
  assert.equal(why("https://github.com/one/x", "https://github.com/two/x"), null);
  assert.equal(why("https://one.readthedocs.io/x", "https://two.readthedocs.io/x"), null);
  assert.equal(why("https://one.substack.com/p/x", "https://two.substack.com/p/x"), null);
  for (const other of ["https://one.github.io/y", "https://raw.githubusercontent.com/One/y/main/z"]) {
    assert.equal(why("https://github.com/one/x", other), "both belong to one on github.com");
  }
  assert.match(why("https://medium.com/@one/x", "https://one.medium.com/y"), /belong to one/);
  assert.match(why("https://docs.github.com/en/x", "https://docs.github.com/es/y"), /from github\.com/);
});

test("papers on one host are independent only if their authors are seen to differ", () => {
  const papers = (a, b) => why("https://arxiv.org/abs/2001.00001", "https://arxiv.org/pdf/2001.00002", a, b);
  const codd = { authors: ["Edgar F. Codd"] };
  assert.equal(papers(codd, { authors: ["Jim Gray"] }), null);
  for (const name of ["Codd, E. F.", "Codd EF", "Jim Gray, Edgar Codd", "Jim Gray and E. Codd"]) {
    assert.equal(papers(codd, { authors: [name] }), "both are by Edgar F. Codd");
  }
  assert.match(papers(codd, {}), /nothing shows/);
  assert.equal(papers(codd, { text: `On locks\nJim Gray\nAbstract\n${prose()}` }), null);
  assert.match(papers(codd, { text: `On locks\nE. F. Codd\nAbstract\n${prose()}` }), /both are by/);
});

test("one work in two places counts once", () => {
  assert.match(why("https://a.org/x", "/y.pdf", { doi: "10.1000/AB" }, { doi: "doi:10.1000/ab" }), /same work/);
  assert.match(
    why("https://arxiv.org/pdf/2001.00001v2", "/y.pdf", {}, { doi: "10.48550/arXiv.2001.00001" }),
    /same work/,
  );
  const title = "A study of four words";
  assert.match(why("https://a.org/x", "/y.pdf", { title, doi: "10.1000/a" }, { title: title.toUpperCase() }), /titles/);
});

test("a reprint, an excerpt and a lightly edited copy count once; a text that cites another does not", () => {
  const text = prose(300);
  const against = (other) => why("https://a.org/x", "/b.md", { text }, { text: other });
  assert.match(against(`${prose(900)} ${text.toUpperCase().replaceAll(" ", "\n")}`), /near copy/);
  assert.match(against(text.slice(0, 300)), /near copy/);
  assert.match(against(text.replace(/w\d+[05]0\b/g, "edited")), /near copy/);
  assert.equal(against(`${text.slice(0, 200)} ${prose(300)}`), null);
  const chinese = "预写日志允许读者和写者同时工作而互不阻塞";
  assert.match(why("/a", "/b", { text: chinese }, { text: `转载：${chinese}` }), /near copy/);
});

test("local files are told apart by content and authors, and a placeholder is no author", () => {
  assert.equal(why("/docs/a.md", "/docs/b.md"), null);
  assert.equal(why("/a", "/b", { authors: ["Admin"] }, { authors: ["admin"] }), null);
  assert.match(why("/a", "/b", { authors: ["Kurt Gödel"] }, { authors: ["Godel, Kurt"] }), /both are by/);
});

test("dependence carries over, in whatever order the sources come", () => {
  const text = prose();
  const all = [
    source("/copy", { text }),
    source("/other"),
    source("https://a.org/1"),
    source("https://a.org/2", { text }),
  ];
  assert.deepEqual(independentGroups(all), [["/copy", "https://a.org/1", "https://a.org/2"], ["/other"]]);
  assert.equal(independentGroups(all.toReversed()).length, 2);
  assert.deepEqual(independentGroups([]), []);
});
