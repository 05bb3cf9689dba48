// The program that `next` detaches: `node perform.cjs ROOT SESSION ACTION`. As a thread, it runs a user's `observe`.
import { isMainThread } from "node:worker_threads";
import { isDiskFull } from "../protocol/fault.ts";
import { leaveNotices } from "../store/notices.ts";
import { NO_ROOM } from "./detached.ts";
import { observeHere } from "./observer.ts";
import { perform } from "./perform.ts";

const [root = "", id = "", action = ""] = process.argv.slice(2);
const place = { root, id };
const work = isMainThread
  ? perform(place, action, { onNotices: (lines) => leaveNotices(place, lines) })
  : observeHere();
work.catch((error) => {
  if (!isMainThread || !isDiskFull(error)) throw error;
  process.exitCode = NO_ROOM;
});
