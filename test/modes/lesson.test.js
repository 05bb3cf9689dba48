import assert from "node:assert/strict";
import { test } from "node:test";
import { cardsTsv, lessonText, outcomeOf, unitText } from "../../src/modes/teach/lesson/index.ts";
import { render } from "../../src/runtime/render.ts";
import { sampleLesson } from "../support/teach-course.js";

const attempt = (exercise, passed, answer = "No sé") => ({ exercise, answer, passed, feedback: "" });

test("a unit gives the quote's page, labels formulas and outside matter, and ends on its check", () => {
  const text = unitText(sampleLesson(), 2, render);
  assert.match(text, /^Unit 3 of 3: La varianza\n.*de la media\.” \(Apuntes, p\. 2\).*p\. 2, unchecked.*1 y 5\?$/s);
  assert.doesNotMatch(text, /outside|\n\n\n/);
  assert.match(unitText(sampleLesson(), 0, render), /outside your sources.*Suma/);
});

test("neither document holds the key of an unanswered exercise until the lesson ends", () => {
  const lesson = { ...sampleLesson(), attempts: [attempt("X2", false)] };
  for (const write of [lessonText, cardsTsv]) {
    assert.deepEqual(write(lesson, render).match(/CLAVE\d/g), ["CLAVE2"]);
    assert.equal(write({ ...lesson, ended: true }, render).match(/CLAVE\d/g).length, 8);
  }
});

test("only a passed Tier 3 answer is mastery", () => {
  const outcome = (...attempts) => outcomeOf({ ...sampleLesson(), attempts });
  assert.equal(outcome(attempt("X4", true), attempt("X7", null)), "unverified");
  assert.equal(outcome(attempt("X4", true), attempt("X7", false)), "not yet");
  assert.equal(outcome(attempt("X7", false), attempt("X8", true)), "mastered");
});

test("a name or an answer that looks like markup stays text in lesson.md", () => {
  const lesson = { ...sampleLesson(), explanations: [], attempts: [attempt("X1", true, "```\n# mine")] };
  lesson.concepts[1].name = 'a["b"] --> <i>|\n%% `c`';
  const text = lessonText(lesson, render);
  assert.ok(text.includes('n2["a#91;#34;b#34;#93; #45;#45;#62; #60;i#62;#124; #37;#37; #96;c#96;"]\n'));
  assert.ok(text.includes('| a\\["b"\\] --> \\<i>\\| %% `c` | CORE |'));
  assert.ok(text.includes("**passed**:\n\n````text\n```\n# mine\n````"));
  assert.match(text, /n1 --> n2\n {2}n2 --> n3\n.*has not been taught/s);
});

test("a card is one line of three fields, and is neither a comment, a formula nor HTML", () => {
  for (const [name, front] of [
    ["=1+1", "&#61;1+1"],
    [" -x", "&#45;x"],
    ["@a", "&#64;a"],
    ["+a", "&#43;a"],
    ["#include <a>", "&#35;include &#60;a&#62;"],
    ['"a"\r\n\tb', "&#34;a&#34;<br>&nbsp;&nbsp;&nbsp;&nbsp;b"],
  ]) {
    const lesson = sampleLesson();
    lesson.concepts[0].name = name;
    const lines = cardsTsv(lesson).trimEnd().split("\n");
    assert.deepEqual(lines.slice(0, 2), ["#separator:Tab", "#html:true"]);
    const cards = lines.filter((line) => !line.startsWith("#")).map((line) => line.split("\t"));
    assert.deepEqual(
      cards.map(({ length }) => length),
      [3, 3, 3, 3],
    );
    assert.equal(cards[0][0], front);
  }
});
