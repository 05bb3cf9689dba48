// Reads a usage limit, and when it resets, from what a host or its provider said.
import { orNull } from "../protocol/or-null.ts";

export interface UsageLimit {
  /** In milliseconds since the epoch, if the words say. It may have passed already. */
  resetsAt?: number;
}

const LIMIT =
  /usage.?limit(?!er)|rate.?limit(?!er)|too many requests|(?:hit|reached) your (?!context|output)[\w' -]{0,30}limit|(?:hour|session|daily|weekly|monthly|opus|sonnet|free|go) limit (?:reached|exceeded|exhausted)|usage exceeded|(?<!disk )quota[\w ]{0,30}(?:exceeded|exhausted|reached)|(?:exceeded|exhausted|reached)[\w ]{0,30}quota\b|resource.?exhausted|(?:HTTP|status|error:?|rejected) \(?429\b/i;
const CREDIT =
  /credit balance|insufficient.?(?:quota|credit|balance|funds)|out of (?:extra usage|(?:usage )?credits)|(?:more|usage) credits|plan and billing|spend(?:ing)? limit|payment required/i;
/** One request that is larger than a whole minute's allowance is refused however long it waits. */
const TOO_LARGE = /request too large/i;

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const UNITS: Record<string, number> = { ms: 1, s: 1000, m: MINUTE, h: HOUR, d: DAY };
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

const LEAD = "(?:resets?|try again|retry(?:ing)?|regain access)(?: (?:at|on|in|after))?:? ~?";
const EPOCH = /(?:limit reached\||resets_at"?: ?)(\d{10})(\d{3})?\b/i;
const STAMP = new RegExp(
  String.raw`${LEAD}(\d{4}-\d\d-\d\d)(?:T| at | )(\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)`,
  "i",
);
const AMOUNT = String.raw`(\d+(?:\.\d+)?) ?(ms|s|m|h|d)(?:ec(?:ond)?|in(?:ute)?|our|r|ay)?s?(?![a-z])`;
const DELAY = new RegExp(`${LEAD}((?:${AMOUNT},? ?(?:and )?)+)`, "i");
const CLOCK = new RegExp(
  `${LEAD}(?:(?<weekday>${WEEKDAYS.join("|")})[a-z]*,? )?` +
    String.raw`(?:(?<month>${MONTHS.join("|")})[a-z]* (?<day>\d\d?)(?:st|nd|rd|th)?,? (?:\d{4},? )?)?(?:at )?` +
    String.raw`(?<hour>\d\d?)(?=:\d\d|\s?[ap]m)(?::(?<minute>\d\d))?\s?(?<half>[ap]m)?(?: ?\(?(?<zone>UTC|\w+/[\w/+-]+))?`,
  "i",
);

/** Null when the words are about something else, spent credit included. */
export function usageLimitIn(words: string, now = Date.now()): UsageLimit | null {
  if (TOO_LARGE.test(words) || !(says(LIMIT, words) || says(CREDIT, words))) return null;
  const resetsAt = epochIn(words) ?? stampIn(words) ?? delayIn(words, now) ?? clockIn(words, now);
  if (resetsAt !== undefined) return { resetsAt };
  return says(CREDIT, words) ? null : {};
}

/** Whether the words say that money has run out, which no waiting mends. */
export function isSpentCredit(words: string): boolean {
  return says(CREDIT, words) && !usageLimitIn(words);
}

/** Paths and session ids are made of the user's own words, which may well be about rate limits. */
function says(pattern: RegExp, words: string): boolean {
  const pieces = words.split(/[\s"]+/).filter((piece) => !/[/\\]|_\d{8}\b/.test(piece));
  return pattern.test(pieces.join(" "));
}

/** A time on the person's own clock: `15:00`, or `Sat 2 Jan 15:00` when that is not today. */
export function clockText(at: number, now = Date.now()): string {
  const date = new Date(at);
  const [weekday, month, day] = date.toDateString().split(" ");
  const time = date.toTimeString().slice(0, 5);
  return date.toDateString() === new Date(now).toDateString() ? time : `${weekday} ${Number(day)} ${month} ${time}`;
}

function epochIn(words: string): number | undefined {
  const seconds = EPOCH.exec(words)?.[1];
  return seconds ? Number(seconds) * 1000 : undefined;
}

function stampIn(words: string): number | undefined {
  const [, day, time, zone = ""] = STAMP.exec(words) ?? [];
  return Date.parse(`${day}T${time}${zone.replace(/utc/i, "Z")}`) || undefined;
}

function delayIn(words: string, now: number): number | undefined {
  const parts = DELAY.exec(words)?.[1]?.toLowerCase().matchAll(new RegExp(AMOUNT, "g"));
  if (!parts) return undefined;
  return Math.ceil([...parts].reduce((at, [, count, unit = ""]) => at + Number(count) * (UNITS[unit] ?? 0), now));
}

/** The next time that a clock shows this. One that it showed within the hour is a limit that is late to reset. */
function clockIn(words: string, now: number): number | undefined {
  const { weekday, month, day, hour, minute = "0", half, zone } = CLOCK.exec(words)?.groups ?? {};
  if (!hour) return undefined;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hour);
  const offsetAt = offsetsOf(zone);
  if (!offsetAt || hours > 23 || Number(minute) > 59) return undefined;
  const today = Math.floor((now + offsetAt(now)) / DAY);
  for (let days = today - 1; days <= today + 40; days++) {
    const date = new Date(days * DAY);
    if (weekday && WEEKDAYS[date.getUTCDay()] !== weekday.toLowerCase()) continue;
    if (month && (MONTHS[date.getUTCMonth()] !== month.toLowerCase() || date.getUTCDate() !== Number(day))) continue;
    const shown = days * DAY + hours * HOUR + Number(minute) * MINUTE;
    const at = shown - offsetAt(shown - offsetAt(shown));
    if (at > now - HOUR) return at;
  }
  return undefined;
}

/** How far a zone's clocks are ahead of UTC at a given time. With no zone, this machine's; null for an unknown one. */
function offsetsOf(timeZone: string | undefined): ((at: number) => number) | null {
  const format = orNull(() => new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }));
  if (!format) return null;
  return (at) => {
    const [, sign = "+", hours = 0, minutes = 0] = /([+-])(\d\d):(\d\d)$/.exec(format.format(at)) ?? [];
    return Number(`${sign}1`) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  };
}
