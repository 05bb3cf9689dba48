import assert from "node:assert/strict";
import { test } from "node:test";
import { LESSON, skillJob } from "./job.js";

const lesson = (inputs = ["75"]) => skillJob("lesson-plan", LESSON, { inputs });
const clocks = (page) => page.match(/(?<=^### )\S+/gm);

test("a lesson's minutes become a clock, from zero or from its start", async () => {
  const job = await lesson();
  assert.match(job.brief, /exactly 75 minutes/);
  assert.deepEqual(clocks(await job.page()), ["0:00–0:50", "0:50–1:05", "1:05–1:15"]);
  const late = await job.page((draft) => (draft.starts_at = "23:05"));
  assert.deepEqual(clocks(late), ["23:05–23:55", "23:55–0:10", "0:10–0:20"]);
});

test("headings are the draft's where it gives them, and its text stays text", async () => {
  const page = await (await lesson(["７５"])).page((draft) => {
    draft.headings = { objectives: "Objetivos", materials: "", check: null, other: "x" };
    draft.objectives[0].action = "Calcular |x| <b>\n# ya";
    draft.notice = "Sin comprobar.";
  });
  assert.match(page, /\| Id \| Learners can .*\| Time \| Block .*> Sin comprobar\..*> Code checked/s);
  assert.deepEqual(page.match(/(?<=^## ).*/gm).slice(0, 2), ["Objetivos", "Materials"]);
  assert.ok(page.includes("| O1 | Calcular \\|x\\| \\<b> # ya | 2 de 2 series correctas |"));
});

test("a lesson that does not add up, or leaves an objective untaught or untested, is refused", async () => {
  const { refuses } = await lesson();
  await refuses(
    ({ blocks }) => blocks[0].minutes++,
    /51 \+ 15 \+ 10 = 76 minutes, and the lesson has 75\. Cut 1 minute\./,
  );
  await refuses(({ blocks }) => blocks.splice(1, 1), /Add 15 minutes/);
  await refuses(({ blocks }) => (blocks[0].minutes = 49.5), /blocks\[0\]\.minutes/);
  await refuses(({ blocks }) => blocks.reverse(), /O1 is taught after the last check/);
  await refuses(({ blocks }) => (blocks[0].kind = "open"), /O1 is never taught/);
  await refuses(({ blocks }) => (blocks[2].kind = "close"), /The check has no time/);
  await refuses(({ blocks }) => (blocks[0].teacher = ""), /"Tiras" is empty/);
  await refuses(({ blocks }) => blocks[0].objectives.push("O7"), /"Tiras" names O7/);
  await refuses(
    ({ check }) => (check[0].objectives = ["O2"]),
    /names O2, which is not one of: O1/,
    /O1 is never tested/,
  );
  await refuses(({ objectives }) => objectives.push(objectives[0]), /Two objectives have the id O1/);
  await refuses(({ objectives }) => (objectives[0].action = "Understand fractions"), /nobody can see/);
  await refuses(({ objectives }) => (objectives[0].criterion = " "), /objectives\[0\]\.criterion/);
  await refuses((draft) => (draft.starts_at = "2pm"), /24-hour time/);
});

test("a length that is not whole minutes in range is named", async () => {
  await assert.rejects(lesson([]), { exitCode: 2, message: /length is missing/ });
  for (const given of ["0", "4", "601", "-45", "1.5", "1e2", "1h", "45 60", "abc"]) {
    const message = new RegExp(`^"${given}" is not a lesson's length. Give whole minutes, from 5 to 600`);
    await assert.rejects(lesson(given.split(" ")), { exitCode: 2, message });
  }
});
