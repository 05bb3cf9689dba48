// The program that `next` detaches: `node perform.cjs ROOT SESSION ACTION`.
import { leaveNotices } from "../store/notices.ts";
import { perform } from "./perform.ts";

const [root = "", id = "", action = ""] = process.argv.slice(2);
const place = { root, id };
void perform(place, action, { onNotices: (lines) => leaveNotices(place, lines) });
