import assert from "node:assert/strict";
import { test } from "node:test";
import { clockText, isSpentCredit, usageLimitIn } from "../../src/hosts/usage-limit.ts";

process.env.TZ = "America/New_York";
// A Friday. Europe's clocks go back on the Sunday.
const NOW = Date.parse("2026-10-23T10:00:00Z");

test("a limit's reset time is read in each form that hosts and providers use", () => {
  for (const [words, at] of [
    ["Claude AI usage limit reached|1792767600", "2026-10-23T15:00Z"],
    ["You've hit your limit · resets 3pm (Europe/Madrid)", "2026-10-23T13:00Z"],
    ["You've hit your session limit · resets 8:30pm (Asia/Kolkata)", "2026-10-23T15:00Z"],
    ["You've hit your session limit · resets 12am (UTC)", "2026-10-24T00:00Z"],
    ["Weekly limit reached · resets 10am (Asia/Seoul) · /upgrade to Max", "2026-10-24T01:00Z"],
    ["You've hit your weekly limit · resets Oct 27 at 7pm (Europe/Madrid)", "2026-10-27T18:00Z"],
    ["You've hit your weekly limit · resets Oct 27, 10:59am", "2026-10-27T14:59Z"],
    ["You've hit your Opus limit · resets Mon 12:00am", "2026-10-26T04:00Z"],
    ["5-hour limit reached ∙ resets 12pm", "2026-10-23T16:00Z"],
    ["Claude usage limit reached. Your limit will reset at 1pm (Etc/GMT+5).", "2026-10-23T18:00Z"],
    ["You're out of extra usage · resets 3pm (America/Argentina/Buenos_Aires)", "2026-10-23T18:00Z"],
    [
      "You have reached your specified API usage limits. You will regain access on 2026-11-01 at 00:00 UTC.",
      "2026-11-01T00:00Z",
    ],
    ["Weekly usage limit reached. It will reset in 2 days 3 hours. To continue, use your balance", "2026-10-25T13:00Z"],
    ["Free usage exceeded, subscribe to Go [retrying in 7200s - attempt #1]", "2026-10-23T12:00Z"],
    ["Rate limit reached on tokens per min (TPM). Please try again in 1m30.5s.", "2026-10-23T10:01:30.500Z"],
    ["Rate limit reached on tokens per min (TPM). Please try again in 250ms.", "2026-10-23T10:00:00.250Z"],
    [
      "You exceeded your current quota, please check your plan and billing details. Please retry in 34s.",
      "2026-10-23T10:00:34Z",
    ],
    ['{"type":"usage_limit_reached","resets_at":1792767600}', "2026-10-23T15:00Z"],
    ["You've hit your usage limit. Try again at Oct 25th, 2026 3:05 PM.", "2026-10-25T19:05Z"],
  ])
    assert.deepEqual(usageLimitIn(words, NOW), { resetsAt: Date.parse(at) }, words);
});

test("a reset that is a little late is not taken for tomorrow's, and one in January is next year's", () => {
  assert.equal(usageLimitIn("You've hit your limit · resets 10am (UTC)", NOW + 90_000).resetsAt, NOW);
  const { resetsAt } = usageLimitIn("You've hit your limit · resets Jan 2, 9am (UTC)", Date.parse("2026-12-30"));
  assert.equal(resetsAt, Date.parse("2027-01-02T09:00Z"));
});

test("a limit with no time, or with one that cannot be read, is still a limit", () => {
  for (const words of [
    "The usage limit has been reached",
    "API Error: Request rejected (429)",
    "This request would exceed your account's rate limit. Please try again later.",
    "Free usage exceeded, subscribe to Go",
    "You've hit your limit · resets 3pm (Mars/Olympus)",
    "You've hit your limit · resets 31:70",
  ])
    assert.deepEqual(usageLimitIn(words, NOW), {}, words);
});

test("spent credit is no limit that resets", () => {
  for (const words of [
    "Credit balance is too low",
    "You exceeded your current quota, please check your plan and billing details.",
    "You've hit your monthly spend limit.",
    "You're out of usage credits. /model to switch models.",
    "Insufficient balance. Manage your billing here",
  ])
    assert.deepEqual([usageLimitIn(words, NOW), isSpentCredit(words)], [null, true], words);
});

test("other limits and errors are neither", () => {
  for (const words of [
    "Context limit reached · /compact or /clear to continue",
    "Prompt is too long: 204290 tokens > 200000 maximum",
    "EDQUOT: disk quota exceeded, write",
    "Request too large on tokens per min (TPM): Limit 30000, Requested 51000. See /account/rate-limits",
    "Overloaded. Try again in 5 seconds.",
    "TypeError at cli.js:429:12",
  ])
    assert.deepEqual([usageLimitIn(words, NOW), isSpentCredit(words)], [null, false], words);
});

test("a time is shown on the person's clock, with its day unless that is today", () => {
  assert.equal(clockText(Date.parse("2026-10-23T19:05Z"), NOW), "15:05");
  assert.equal(clockText(Date.parse("2026-11-02T05:00Z"), NOW), "Mon 2 Nov 00:00");
});

test("a path, a session's id or another kind of limit is no usage limit", () => {
  for (const words of [
    "EACCES: permission denied, open '.cs-scientist/rate-limit-design_learn_20260101/actions/a1/result.json'",
    "Session usage-limit-policy_dev_20260101 has nothing to do",
    "Claude Code did not start: /home/me/rate-limit/.claude/settings.json is not JSON",
    "Unexpected quotation mark",
    "403: this API requires a quota project",
    "You have reached your context limit",
  ])
    assert.deepEqual([usageLimitIn(words, NOW), isSpentCredit(words)], [null, false], words);
});
