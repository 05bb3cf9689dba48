import { opencodeHost } from "./opencode-host.js";
import { testRuns } from "./runs.js";

testRuns(opencodeHost);
