import { relative, resolve } from "node:path";
import * as z from "zod/mini";
import type { Trouble } from "../headless/agent.ts";
import { parseLine } from "../headless/parse-line.ts";

const text = z.catch(z.optional(z.string()), undefined);
const number = z.catch(z.optional(z.number()), undefined);

const HostError = z.object({ name: text, data: z.optional(z.object({ message: text, statusCode: number })) });
export type HostError = z.infer<typeof HostError>;

/** The parts of `--format json` that matter here, and the plugin's `ready` and `retry`. */
const Event = z.object({
  type: z.string(),
  sessionID: text,
  part: z.optional(
    z.object({
      text,
      reason: text,
      cost: number,
      tool: text,
      state: z.catch(z.optional(z.object({ input: z.object({ filePath: text }) })), undefined),
    }),
  ),
  error: z.catch(z.optional(HostError), {}),
  attempt: number,
  message: text,
  /** When the next attempt is due. */
  next: number,
});
export type Event = z.infer<typeof Event>;

export function parseEvent(line: string): Event | undefined {
  return parseLine(Event, line);
}

export function activityOf({ type, attempt, part }: Event, root: string): string | undefined {
  if (type === "retry") return `retry ${attempt}`;
  const path = part?.state?.input.filePath;
  return path ? `${part?.tool} ${relative(root, resolve(root, path))}` : part?.tool;
}

export interface Summary {
  instance: string | undefined;
  /** The text of the last step, if the model ended its turn there. */
  reply: string | undefined;
  /** Why the last step ended. */
  reason: string | undefined;
  /** The first error that no finished step followed. Later ones are its echoes. */
  error: HostError | undefined;
  costUsd: number | undefined;
}

const CUT_SHORT = ["tool-calls", "length", "content-filter", "error"];

/** opencode prints no result, and its exit code is 0 for several kinds of failure. */
export function summarise(events: Event[]): Summary {
  const all = (type: string, from = 0) => events.slice(Math.max(0, from)).filter((event) => event.type === type);
  const last = (type: string) => events.findLastIndex((event) => event.type === type);
  const reason = all("step_finish", last("step_start")).at(-1)?.part?.reason;
  const error = all("error", last("step_finish"))[0]?.error;
  const texts = all("text", last("step_start")).map(({ part }) => part?.text);
  const costs = all("step_finish").flatMap(({ part }) => part?.cost ?? []);
  return {
    instance: events.find(({ sessionID }) => sessionID)?.sessionID,
    reply: reason && !CUT_SHORT.includes(reason) && !error ? texts.join("\n") : undefined,
    reason,
    error,
    costUsd: costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : undefined,
  };
}

/** Puts the cause in place of an error that only refers to the log. */
export function withLoggedCause(error: HostError, log: string): HostError {
  const message = / ref=err_\w+ error="((?:[^"\\]|\\.)*)"/.exec(log)?.[1];
  return message && error.name === "UnknownError" ? { ...error, data: { message } } : error;
}

/** A retry carries the provider's words and no status. */
const RATE_LIMIT = /rate.?limit|too many requests|usage limit|quota/i;

export function explainRetry({ message = "" }: Event): string {
  return `opencode ${RATE_LIMIT.test(message) ? "is rate-limited" : "got an error from its API"}, and is trying again.`;
}

/** The cause and the cure of an error that another call would meet too; otherwise undefined. */
export function explainError({
  name,
  data: { message = "", statusCode: status } = {},
}: HostError): Trouble | undefined {
  const said = message ? `It said: ${message}\n` : "";
  const logIn = "Run `opencode auth login`, or set your provider's API key.";
  if (name === "ProviderAuthError") return { reason: "opencode is not logged in", advice: logIn };
  if (status === 401) return { reason: "opencode's login was refused", advice: logIn };
  if (status === 404 || /model not found|no (models|providers)/i.test(message)) {
    return {
      reason: "opencode cannot use the model",
      advice: `${said}Give --model or --critic-model a PROVIDER/MODEL from \`opencode models\`. If yours is not listed, run \`opencode auth login\`.`,
    };
  }
  if (name !== "APIError") return undefined;
  if (status === 429 || RATE_LIMIT.test(message)) {
    return { reason: "opencode is rate-limited", advice: `${said}Wait for the limit to reset.` };
  }
  return {
    reason: `opencode got ${status ? `HTTP ${status}` : "an error"} from its API`,
    advice: `${said}Check that \`opencode run hello\` works.`,
  };
}
