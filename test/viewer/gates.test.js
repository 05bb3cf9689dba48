import assert from "node:assert/strict";
import { test } from "node:test";
import { renderBody } from "../../src/viewer/page/index.ts";
import { devSession } from "../modes/dev-session.js";

test("the free critique is listed among the gates, although the state has no slot for it", async () => {
  const session = await devSession({ depth: "standard" });
  await session.go("confirm");
  assert.match(await renderBody(session.place), /id="gate-CRITIQUE_LIBRE-a\d+"/);
});
