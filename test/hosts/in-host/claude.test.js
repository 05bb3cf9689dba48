import { test } from "node:test";
import { breaches } from "./breaches.js";
import { claudeHost } from "./claude-host.js";
import { interruptedRun, learnRun } from "./learn-run.js";

test("/cs-scientist learn runs under claude -p", (t) => learnRun(t, claudeHost));
test("a relay that breaks the rules is stopped in Claude Code", (t) => breaches(t, claudeHost));
test("a session outlives what interrupts it in Claude Code", (t) => interruptedRun(t, claudeHost));
