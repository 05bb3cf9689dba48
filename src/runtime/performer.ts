// The program that `next` detaches: `node perform.cjs ROOT SESSION ACTION`.
import { isDiskFull } from "../protocol/fault.ts";
import { leaveNotices } from "../store/notices.ts";
import { NO_ROOM } from "./detached.ts";
import { perform } from "./perform.ts";

const [root = "", id = "", action = ""] = process.argv.slice(2);
const place = { root, id };
perform(place, action, { onNotices: (lines) => leaveNotices(place, lines) }).catch((error) => {
  if (!isDiskFull(error)) throw error;
  process.exitCode = NO_ROOM;
});
