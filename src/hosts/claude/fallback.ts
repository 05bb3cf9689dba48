// Where the mod does not load, the ordinary hooks serve the loop, which starts its agents as a headless run does.
//
// A hook shows text only when it ends. So in the terminal UI a second hook waits in the background for news, and wakes
// the conversation. The wake-up is a prompt: the first hook blocks it, with the news as its reason, and the second waits again.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { writeWhole } from "../../store/files.ts";
import { isBound, readBinding } from "../conversation/binding.ts";
import { decide } from "../conversation/decide.ts";
import { takeOrders } from "../conversation/link.ts";
import { isAtWork } from "../conversation/loops.ts";
import { mayResume, parseTrigger } from "../conversation/triggers/parse.ts";
import { type Decision, type Host, type HostEvent, type Order, withhold } from "../conversation/vocabulary.ts";
import { CLOSED, NEWS } from "./payload.ts";

const NOTICE =
  "cs-scientist's mod did not load (`cs-scientist doctor` says why), so its agents run as in a headless run: " +
  "out of sight, on your default model, and editing the project with no permission prompt. " +
  'Claude Code heads each piece of news with "blocked by hook", which is no fault.';
/** How long the hook beside the waiting one may take to start a loop. */
const START_PATIENCE_MS = 30_000;
const NEWS_OF_CLOSING = `${NEWS}closed`;
const NEWS_NAME = new RegExp(`${NEWS}[0-9a-f-]{36}`);

/** Names the conversation that was last told of the fallback. The mod removes it. */
const noticePath = ({ stateDir }: Host): string => join(stateDir, "claude-fallback");
export const wasInUse = (host: Host): boolean => existsSync(noticePath(host));
export const noteMod = (host: Host): void => rmSync(noticePath(host), { force: true });

export async function decideAndServe(host: Host, event: HostEvent, onScreen: boolean): Promise<Decision> {
  const decision = await decide(host, event);
  if (decision.kind !== "show") return decision;
  const lines = [decision.text, isAtWork(host) ? noticeOnce(host) : ""];
  if (!onScreen)
    for (let orders = await takeOrders(host); orders; orders = await takeOrders(host)) lines.push(textOf(orders));
  return { ...decision, text: lines.filter(Boolean).join("\n") };
}

function noticeOnce(host: Host): string {
  const path = noticePath(host);
  if (existsSync(path) && readFileSync(path, "utf8") === host.conversation) return "";
  writeWhole(path, host.conversation);
  return NOTICE;
}

export function mayConcernUs(host: Host, message: string): boolean {
  return parseTrigger(message) !== null || mayResume(message) || isBound(host);
}

/** The words to wake the conversation with, or null once nothing is to come. */
export async function awaitNews(host: Host, event: HostEvent | null, prompt = ""): Promise<string | null> {
  const mayStart = event?.kind === "command" || (event?.kind === "message" && mayConcernUs(host, event.text));
  if (!mayStart && !NEWS_NAME.test(prompt)) return null;
  const deadline = Date.now() + (mayStart ? START_PATIENCE_MS : 0);
  const wasAtWork = isAtWork(host);
  let orders = await takeOrders(host);
  while (!orders && !isClosed(host) && Date.now() < deadline) orders = await sleep(250).then(() => takeOrders(host));
  if (!orders) return wasAtWork && isClosed(host) ? NEWS_OF_CLOSING : null;
  const name = NEWS + randomUUID();
  writeWhole(join(host.stateDir, name), textOf(orders));
  return name;
}

export function newsIn({ stateDir }: Host, prompt = ""): Decision | null {
  if (prompt.includes(NEWS_OF_CLOSING)) return withhold(CLOSED);
  const path = join(stateDir, NEWS_NAME.exec(prompt)?.[0] ?? NEWS);
  if (!existsSync(path)) return null;
  const text = readFileSync(path, "utf8");
  rmSync(path);
  return withhold(text);
}

function isClosed(host: Host): boolean {
  const binding = readBinding(host);
  return binding?.stage === "session" && binding.closed === true;
}

function textOf(orders: Order[]): string {
  const linesOf = (order: Order): string[] => ("text" in order ? [order.text] : []);
  return orders.flatMap(linesOf).filter(Boolean).join("\n");
}
