import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sessionIds } from "../../../src/store/project.ts";
import { hang } from "../support/model.js";
import { until } from "../support/world.js";
import { claudeFallbackHost, claudeHost } from "./claude-host.js";
import { ORDINARY_REPLY, setStage } from "./stage.js";

// A question's first words name its file, so the marker comes after them.
const QUESTION = 'How do big shared web caches expire, given "$HOME" and zq7secret?';

for (const host of [claudeHost, claudeFallbackHost]) {
  test(`in ${host.title}, triggers save, refuse and start, and no question reaches a model`, async (t) => {
    const stage = await setStage(t, host, { agent: hang });
    const { world, model } = stage;
    const talk = host.converse(world);
    assert.match(await talk.say("+start gone.md"), /gone\.md does not exist/);
    assert.match(await talk.say(` +ASK：${QUESTION}`), /Saved as input/);
    const folder = join(world.project, "input/questions");
    const [name] = readdirSync(folder);
    assert.equal(readFileSync(join(folder, name), "utf8"), QUESTION);
    assert.equal(model.requests.length, 0);

    assert.equal((await talk.say("seed the database with test users")).trim(), ORDINARY_REPLY);
    assert.deepEqual(sessionIds(world.project), []);

    const running = talk.say("+start");
    const planner = await until(() => model.requests.find(host.isAgent), "the planner");
    assert.ok(host.handoffOf(planner).includes(name));
    assert.ok(model.requests.every(({ raw }) => !raw.includes("zq7secret")));
    talk.kill();
    await running;
    await until(() => !stage.state().driver, "the loop to let the session go");
  });
}
