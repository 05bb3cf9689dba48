import { claudeHost } from "./claude-host.js";
import { testRuns } from "./runs.js";

testRuns(claudeHost);
