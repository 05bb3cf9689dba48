import { opencode2Host } from "./opencode2-host.js";
import { testRuns } from "./runs.js";

testRuns(opencode2Host);
